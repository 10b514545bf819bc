#include "core/squaring/cpu/simd_plan.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/squaring/exact_check.h"
#include "core/squaring/words.h"

namespace mersenne::cpu {
namespace {

// Two groups and one block of the widest vectors.
constexpr u32 kLeastRows = 16;
constexpr u32 kLeastColumns = 8;

// Odd radices come first, and the last stage, which has no twiddles, is the largest.
std::vector<Stage> stages_for(u32 length) {
  std::vector<u32> radices;
  u32 rest = length;
  const auto take = [&](u32 radix) {
    radices.push_back(radix);
    rest /= radix;
  };
  for (const u32 radix : {7, 5, 3}) {
    while (rest % radix == 0) take(radix);
  }
  while (std::countr_zero(rest) % 3 != 0) take(4);
  while (rest > 1) take(8);

  std::vector<Stage> stages;
  for (const u32 radix : radices) {
    Stage stage{radix, length / radix};
    for (u32 k = 0; k < radix; ++k) stage.roots.push_back(root_of(k, radix));
    for (u64 j = 1; j < stage.stride; ++j) {
      for (u32 k = 1; k < radix; ++k) stage.roots.push_back(root_of(j * k, length));
    }
    length = stage.stride;
    stages.push_back(std::move(stage));
  }
  return stages;
}

u32 position_of(u32 frequency, const std::vector<Stage>& stages) {
  u32 position = 0;
  for (const Stage& stage : stages) {
    position += frequency % stage.radix * stage.stride;
    frequency /= stage.radix;
  }
  return position;
}

// A vector of real parts, then one of imaginary parts.
template <class Function>
void append_vectors(AlignedDoubles& table, u32 lanes, const Function& of_lane) {
  table.resize(table.size() + 2 * lanes);
  double* const added = &table[table.size() - 2 * lanes];
  for (u32 lane = 0; lane < lanes; ++lane) {
    const auto [first, second] = of_lane(lane);
    added[lane] = first;
    added[lanes + lane] = second;
  }
}

}  // namespace

const std::vector<u32>& simd_lengths() {
  static const std::vector<u32> lengths = [] {
    constexpr u64 kLongest = u64{1} << 26;  // as far as a GPU's go; GMP could hardly check longer ones
    std::vector<u32> all;
    for (const u64 odd : {1, 3, 5, 7, 9, 15, 21, 25}) {
      for (u64 words = 2 * kLeastRows * kLeastColumns * odd; words <= kLongest; words *= 2)
        all.push_back(static_cast<u32>(words));
    }
    std::ranges::sort(all);
    return all;
  }();
  return lengths;
}

std::optional<u32> simd_length_for(u64 exponent, u32 longer_than) {
  for (const u32 words : simd_lengths()) {
    if (words > longer_than && bits_that_fill(words, exponent) <= largest_exponent_for(words)) return words;
  }
  return std::nullopt;
}

SimdPlan::SimdPlan(u64 bits_held, u32 words_held, u32 vector_lanes) : bits(bits_held), lanes(vector_lanes) {
  const u32 count = words_held / 2;
  columns = kLeastColumns;
  while (count / columns % (2 * kLeastRows) == 0 && u64{columns} * columns * 2 < count) columns *= 2;
  rows = count / columns;
  column_stages = stages_for(rows);
  row_stages = stages_for(columns);

  std::vector<u32> frequencies;
  for (u32 first = 0; first < rows / 2; first += lanes) {
    for (u32 k = first; k < first + lanes; ++k) frequencies.push_back(k);
    for (u32 k = first; k < first + lanes; ++k) frequencies.push_back(k == 0 ? rows / 2 : rows - k);
  }
  for (const u64 k : frequencies) {
    positions.push_back(position_of(static_cast<u32>(k), column_stages));
    append_vectors(fine_offsets, lanes, [&](u32 lane) { return root_offset_of(k * lane, count); });
  }
  coarse_roots.reserve(size_t{blocks()} * rows);
  for (u64 column = 0; column < columns; column += lanes) {
    for (const u32 k : frequencies) coarse_roots.push_back(root_of(k * column, count));
  }

  for (u32 first = 0; first < rows; first += lanes)
    append_vectors(group_offsets, lanes,
                   [&](u32 lane) { return root_offset_of(frequencies[first + lane], count); });
  column_roots.resize(columns);
  mirrors_in_row_0.resize(columns);
  for (u32 k = 0; k < columns; ++k) {
    const Complex root = root_of(k, columns);
    column_roots[position_of(k, row_stages)] = {-root.re / 4, -root.im / 4};
    mirrors_in_row_0[position_of(k, row_stages)] = position_of((columns - k) % columns, row_stages);
  }

  for (u64 row = 0; row < rows; ++row)
    row_weights.push_back(weight_of(bits, words_held, 2 * row * columns, count));
  for (u32 column = 0; column < columns; column += lanes) {
    for (const u32 half : {0, 1}) {
      append_vectors(column_weights, lanes, [&](u32 lane) {
        const Weight weight = weight_of(bits, words_held, 2 * (column + lane) + half);
        return std::pair(weight.forward, weight.inverse);
      });
    }
  }

  const u32 root = check_root(words_held);
  const auto check_weight = [&](u64 word) {
    return check_power(root, weight_fraction(bits, words_held, word));
  };
  for (u64 row = 0; row < rows; ++row) {
    const u32 whole = check_weight(2 * row * columns);
    const u32 halved = check_product(whole, (kCheckPrime + 1) / 2);
    row_check_weights.push_back({static_cast<double>(whole), static_cast<double>(halved)});
  }
  for (u32 column = 0; column < columns; column += lanes) {
    append_vectors(column_check_weights, lanes, [&](u32 lane) {
      return std::pair(check_weight(2 * (column + lane)), check_weight(2 * (column + lane) + 1));
    });
  }
}

u32 SimdPlan::check_weight_of(u32 row, u32 column) const {
  const bool stays = row_weights[row].fraction + weight_fraction(bits, words(), 2 * column) < words();
  return check_product(static_cast<u32>(stays ? row_check_weights[row].whole : row_check_weights[row].halved),
                       static_cast<u32>(column_check_weights[2 * column - column % lanes]));
}

}  // namespace mersenne::cpu
