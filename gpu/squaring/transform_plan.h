// Which transform serves an exponent, and how it is cut into passes.
#pragma once

#include <optional>
#include <vector>

#include "core/base/integers.h"

namespace mersenne::gpu {

// In words, ascending: 8 to 15 times a power of two, so each is at most an eighth above the last.
const std::vector<u32>& transform_lengths();

// The largest exponent whose round-off stays clear of the alarm throughout a test.
u64 largest_exponent_for(u32 length);

struct StridedPass {
  u32 length = 0;  // of its transforms
  u32 stride = 0;
  u32 lines = 0;  // transforms in a tile
};

struct TransformPlan {
  // The words hold a residue modulo 2^bits - 1. That is the exponent, or a multiple of one too small to fill
  // them; 2^p - 1 then divides the modulus.
  u64 bits = 0;
  u32 height = 0;
  u32 width = 0;
  std::vector<StridedPass> strided;
  u32 line_length = 0;  // of the product pass

  u32 points() const { return height * width; }
  u32 words() const { return 2 * points(); }
};

// The shortest transform that is longer than `longer_than`, if any serves. A tile is at most `tile_points`,
// a power of two from 512.
std::optional<TransformPlan> plan_transform(u64 exponent, u32 longer_than, u32 tile_points);

}  // namespace mersenne::gpu
