#include "core/search/tiles.h"

#include <algorithm>
#include <cmath>

#include "core/search/pieces.h"
#include "kernels/forms/layout.h"

namespace mersenne {
namespace {

// How many of this size cover from -reach to reach.
u32 tiles_across(i32 reach, u32 size) { return (2 * static_cast<u32>(reach) + size) / size; }

// Where they start, along one axis. With `wanted`, only the one that holds it.
std::vector<i32> tile_starts(i32 reach, u32 size, const i32* wanted) {
  const auto half = static_cast<i32>(tiles_across(reach, size) * size / 2);
  std::vector<i32> starts;
  for (i32 start = -half; start < half; start += static_cast<i32>(size)) {
    if (wanted == nullptr || static_cast<u32>(*wanted - start) < size) starts.push_back(start);
  }
  return starts;
}

// On average, over those that touch the ring.
double cells_in_a_tile(const Ring& ring, TileShape tile) {
  const double across = tiles_across(ring.reach().i, tile.width);
  const double up = tiles_across(ring.reach().j, tile.height);
  return ring.cells() / std::min(across * up, ring.cells() / tile.width / tile.height + 2 * (across + up));
}

// The least and the most that the square of a coordinate can be over `size` cells, in any region.
std::pair<double, double> squares_over(i32 first, u32 size, double step) {
  const double low = first - 0.5;
  const double high = low + size;
  return {std::pow(std::clamp(0.0, low, high) * step, 2), std::pow(std::max(-low, high) * step, 2)};
}

}  // namespace

TileShape tile_shape_for(const Ring& ring, u32 most_cells) {
  constexpr double kTileOverhead = 100'000;  // in cells: mostly a look at each lattice
  const Cell reach = ring.reach();
  TileShape best{32, FORM_ROW_MULTIPLE};
  double least_cost = HUGE_VAL;
  for (u32 height = FORM_ROW_MULTIPLE; height <= std::min<u32>(FORM_MOST_SIDE, most_cells / 32);
       height += FORM_ROW_MULTIPLE) {
    const u32 across = tiles_across(reach.i, std::min<u32>(FORM_MOST_SIDE, most_cells / height / 32 * 32));
    const u32 width = 32 * tiles_across(reach.i, 32 * across);
    // A long tile meets a ring more often than its area says.
    const double cost = static_cast<double>(tiles_across(reach.i, width)) * tiles_across(reach.j, height) *
                        (kTileOverhead + width * height + 50.0 * (width + 2 * height));
    if (cost < least_cost) best = {width, height};
    least_cost = std::min(least_cost, cost);
  }
  return best;
}

std::vector<Cell> tiles_of(const RegionRun& run, const RingPass& pass) {
  constexpr double kMargin = 1e-9;  // far above all rounding here
  const Ring& ring = pass.ring;
  const auto p = static_cast<double>(ring.exponent);
  const double low = candidate_at(ring.exponent, ring.first_k).to_double() * (1 - kMargin);
  const double high = candidate_at(ring.exponent, ring.last_k).to_double() * (1 + kMargin);
  const std::vector<i32> columns =
      tile_starts(ring.reach().i, pass.tile.width, run.spot ? &run.spot->cell.i : nullptr);
  std::vector<Cell> tiles;
  for (const i32 j : tile_starts(ring.reach().j, pass.tile.height, run.spot ? &run.spot->cell.j : nullptr)) {
    const auto [least_y, most_y] = squares_over(j, pass.tile.height, p * ring.form->y_step);
    for (const i32 i : columns) {
      const auto [least_x, most_x] = squares_over(i, pass.tile.width, p * ring.form->x_step);
      if (least_x + ring.form->d * least_y <= high && most_x + ring.form->d * most_y >= low)
        tiles.push_back({i, j});
    }
  }
  return tiles;
}

u64 tile_sum_of(std::span<const Region> regions, std::span<const Cell> tiles) {
  u64 of_regions = 0;
  u64 of_tiles = 0;
  for (const Region& region : regions) of_regions += mark_of_region(region);
  for (const Cell& corner : tiles) of_tiles += mark_of_tile(corner);
  return of_regions * of_tiles;
}

std::vector<RingPass> cut_into_passes(const WorkUnit& unit, std::span<const KernelSpec> kernels,
                                      u32 most_cells, const RingSievePlanner& plan_sieve) {
  std::vector<RingPass> passes;
  for (u32 index = 0; index < unit.runs.size(); ++index) {
    const RegionRun& run = unit.runs[index];
    const WorkUnit range{
        {{run.ring.exponent, run.ring.first_k, run.ring.k_count()}}, unit.family, unit.kernel};
    for (const Piece& piece :
         cut_into_pieces(range, kernels, [](const KernelSpec&, u64, u64) { return SievePlan{}; })) {
      Ring ring = run.ring;
      ring.first_k += piece.offset;
      ring.last_k = ring.first_k + piece.count - 1;
      if (run.spot && run.spot->k - ring.first_k >= piece.count) continue;
      const TileShape tile = tile_shape_for(ring, most_cells);
      const u32 limit = plan_sieve(*piece.kernel, ring.exponent, cells_in_a_tile(ring, tile));
      // A sieve prime would strike itself.
      const UInt256 below_every_q = candidate_at(ring.exponent, ring.first_k) - 1;
      passes.push_back({index, ring, piece.kernel, tile,
                        static_cast<u32>(std::min<UInt256>(limit, below_every_q).low64())});
    }
  }
  return passes;
}

}  // namespace mersenne
