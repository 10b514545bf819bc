#include "gpu/squaring/transform_plan.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/squaring/layout.h"

namespace mersenne::gpu {
namespace {

constexpr u32 kLeastWidth = TILE_RADIX * TILE_RADIX;
constexpr u32 kMostWidth = 1 << 21;  // reaches past 10^9

// Short carries need a base of 4 sqrt(N): see kernels/squaring/carry_pass.h.
u64 smallest_bits_for(u32 length) { return static_cast<u64>(length * (2 + std::log2(length) / 2)); }

// As few passes as fit the tile, of near equal lengths. A tile of two columns reads only 32 bytes at a time,
// and still beats a further pass.
void cut_into_passes(TransformPlan& plan, u32 tile_points) {
  const int levels = std::countr_zero(plan.width);
  int passes = 1;  // strided ones
  while ((passes + 1) * std::countr_zero(tile_points / 2) < levels) ++passes;
  plan.line_length = 1U << ((levels + passes) / (passes + 1));

  u32 stride = plan.width;
  for (; passes > 0; --passes) {
    const u32 length = 1U << (std::countr_zero(stride / plan.line_length) / passes);
    stride /= length;
    // Eight lines fill a cache line. Beyond that, more groups are worth more than larger ones.
    const u32 lines = std::min({tile_points / length, stride, std::max(8U, 512 / length)});
    plan.strided.push_back({length, stride, lines});
  }
}

}  // namespace

const std::vector<u32>& transform_lengths() {
  static const std::vector<u32> lengths = [] {
    std::vector<u32> all;
    for (u32 width = kLeastWidth; width <= kMostWidth; width *= 2) {
      for (u32 height = LEAST_HEIGHT; height <= MOST_HEIGHT; ++height) all.push_back(2 * height * width);
    }
    return all;
  }();
  return lengths;
}

// A bit more in each word makes the error four times as large, and the error grows a little faster than the
// root of the length. The constants are fitted to measurements: at this limit the worst error is about 0.2 in
// 100 iterations, and 0.3 in 100,000.
u64 largest_exponent_for(u32 length) {
  return static_cast<u64>(length * (24.75 - 0.302 * std::log2(length)));
}

std::optional<TransformPlan> plan_transform(u64 exponent, u32 longer_than, u32 tile_points) {
  for (const u32 length : transform_lengths()) {
    const u64 bits = (smallest_bits_for(length) + exponent - 1) / exponent * exponent;
    if (length <= longer_than || bits > largest_exponent_for(length)) continue;
    const u32 width = std::bit_floor(length / 2) / LEAST_HEIGHT;
    TransformPlan plan{.bits = bits, .height = length / 2 / width, .width = width};
    cut_into_passes(plan, tile_points);
    return plan;
  }
  return std::nullopt;
}

}  // namespace mersenne::gpu
