// A region is sieved in tiles. All regions of a ring have the same ones, and those that cannot touch the ring
// are left out.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/search/work_unit.h"

namespace mersenne {

// The shape that covers the ring with least waste. Its width is a multiple of 32, its height one of 96, and
// its area at most `most_cells`, but never below 32 by 96.
TileShape tile_shape_for(const Ring& ring, u32 most_cells);

// The corners of least i and j of those that a pass searches: all of its ring's, or the one that holds its
// run's spot.
std::vector<Cell> tiles_of(const RegionRun& run, const RingPass& pass);

// What a pass over these must report as its tile_sum.
u64 tile_sum_of(std::span<const Region> regions, std::span<const Cell> tiles);

// An engine's sieve depth, from how many cells of the ring a tile holds on average.
using RingSievePlanner = std::function<u32(const KernelSpec& kernel, u64 exponent, double cells)>;

// Cuts each run's range where the kernel changes, and chooses tiles and a sieve for each part.
std::vector<RingPass> cut_into_passes(const WorkUnit& unit, std::span<const KernelSpec> kernels,
                                      u32 most_cells, const RingSievePlanner& plan_sieve);

}  // namespace mersenne
