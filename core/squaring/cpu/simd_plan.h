// The CPU's FP64 transform: its lengths, and the tables of one.
//
// Two words make a complex point, and the points form `rows` of `columns`, in the order of the words. The
// column pass takes a block of as many neighbouring columns as a vector has lanes, and the row pass a group
// of as many rows. So both transform whole vectors, and lanes meet only where a tile is transposed between
// the two.
#pragma once

#include <boost/align/aligned_allocator.hpp>

#include <optional>
#include <vector>

#include "core/squaring/fp64_transform.h"

namespace mersenne::cpu {

using AlignedDoubles = std::vector<double, boost::alignment::aligned_allocator<double, 64>>;

// In words, ascending. Each is at most a seventh above the last, but for the shortest.
const std::vector<u32>& simd_lengths();

// The shortest that serves the exponent and is longer than `longer_than`, if any.
std::optional<u32> simd_length_for(u64 exponent, u32 longer_than);

// Splits each block of radix * stride points into `radix` blocks, by frequency.
struct Stage {
  u32 radix = 0;
  u32 stride = 0;
  // The roots of order `radix`. Then, for each point j from 1, the roots jk of the block's order, from k = 1.
  std::vector<Complex> roots;

  u32 size() const { return radix * stride; }
};

// A row's weight in the exact check. A word takes half where the fractions of its row and column pass 1.
struct CheckWeight {
  double whole;
  double halved;
};

struct SimdPlan {
  SimdPlan(u64 bits, u32 words, u32 lanes);

  u32 points() const { return rows * columns; }
  u32 words() const { return 2 * points(); }
  u32 blocks() const { return columns / lanes; }
  // A group holds the frequencies k, and the next one the frequencies -k, lane by lane. The first pair's
  // first lanes hold 0 and rows / 2, which are their own mirrors.
  u32 group_pairs() const { return rows / lanes / 2; }
  // In doubles. The gap keeps the tiles of a block out of each other's sets in the cache.
  size_t group_stride() const { return size_t{2} * lanes * (columns + lanes + 1); }
  size_t point_doubles() const { return 2 * group_pairs() * group_stride(); }
  // Words rest block by block, as the column pass wants them. This is a low word's place; the high one is
  // `lanes` further.
  size_t place_of_point(u32 row, u32 column) const {
    return 2 * lanes * (size_t{column} / lanes * rows + row) + column % lanes;
  }
  // Of a point's low word.
  u32 check_weight_of(u32 row, u32 column) const;

  u64 bits;
  u32 lanes;
  u32 rows = 0;
  u32 columns = 0;
  std::vector<Stage> column_stages;
  std::vector<Stage> row_stages;

  // By a row's place among the groups: where the column stages leave it, and the root of its frequency times
  // a column. That is coarse * (1 + fine), by the column's block and its lane.
  std::vector<u32> positions;
  std::vector<Complex> coarse_roots;
  AlignedDoubles fine_offsets;

  // A point's frequency has the root -4 * column_roots[column] * (1 + group_offsets[group]).
  std::vector<Complex> column_roots;
  AlignedDoubles group_offsets;
  std::vector<u32> mirrors_in_row_0;

  std::vector<Weight> row_weights;  // the inverses also undo the transform's scale
  AlignedDoubles column_weights;  // for each block: the low words' weights and inverses, then the high words'

  std::vector<CheckWeight> row_check_weights;
  AlignedDoubles column_check_weights;  // for each block: the low words', then the high words'
};

}  // namespace mersenne::cpu
