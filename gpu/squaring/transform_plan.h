// Which transform serves an exponent, and how it is cut into passes.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "core/base/integers.h"
#include "kernels/squaring/layout.h"

namespace mersenne::gpu {

// In words, ascending: 8 to 15 times a power of two, so each is at most an eighth above the last.
const std::vector<u32>& fp64_lengths();

// An integer transform has a power of two words, and two or three primes. So each costs at most a half more
// than the last.
struct IntegerLength {
  u32 words;
  u32 primes;
};
const std::vector<IntegerLength>& integer_lengths();

// The largest exponent whose products stay clear of the alarm throughout a test.
u64 largest_integer_exponent(IntegerLength length);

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
  u32 line_length = 0;     // of the product pass
  u32 primes = 0;          // none in FP64
  bool staggered = false;  // see kernels/squaring/fp64/staggered_pass.h

  bool can_stagger() const { return primes == 0 && strided.size() == 1; }
  u32 points() const { return height * width; }
  u32 values() const { return points() * std::max(primes, 1U); }  // over all planes
  u32 words() const { return 2 * points(); }
};

// The cheapest transform that is longer than `longer_than`, if any serves. A tile is at most `tile_points`,
// a power of two from 512. Its words have room for a sum of so many products.
std::optional<TransformPlan> plan_fp64_transform(u64 exponent, u32 longer_than, u32 tile_points,
                                                 unsigned terms = 1);
std::optional<TransformPlan> plan_integer_transform(u64 exponent, u32 longer_than, u32 tile_points,
                                                    unsigned terms = 1);

// The two lines that a group of the product pass takes, by their lowest frequencies.
struct LinePair {
  std::array<u32, 2> frequencies;
  std::array<u32, 2> starts;
  u32 mirror_sum;  // places i and j of the tile hold k and -k if i + j is this, modulo the tile's size
};
// From the last line down: the pass before ended there.
std::vector<LinePair> line_pairs(const TransformPlan& plan);

// For transform_tile(), from a function that gives the root of an index and an order.
template <class Root>
auto stage_roots(const Root& root_of) {
  std::vector<decltype(root_of(0, 1))> roots((TILE_RADIX - 1) * LARGEST_TILE_GROUP);
  for (u32 k = 1; k < TILE_RADIX; ++k) {
    for (u32 n = 1; n < LARGEST_TILE_GROUP; n *= 2) {
      for (u32 j = 0; j < n; ++j)
        roots[(k - 1) * LARGEST_TILE_GROUP + n + j] = root_of(j * k, TILE_RADIX * n);
    }
  }
  return roots;
}

}  // namespace mersenne::gpu
