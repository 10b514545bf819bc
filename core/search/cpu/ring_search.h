// Searches through forms on one thread: tile by tile, with a byte for each cell.
#pragma once

#include "core/search/cpu/instruction_set.h"
#include "core/search/work_unit.h"

namespace mersenne::cpu {

// A tile of this many stays in the level 2 cache.
inline constexpr u32 kMostTileCells = 1 << 18;

// The sieve's depth for a tile with this many cells in the ring.
u32 plan_ring_sieve(double cells);

// Fills in what the pass found.
void search_ring(const RegionRun& run, const PoweringKernel& kernel, RingPass& pass);

}  // namespace mersenne::cpu
