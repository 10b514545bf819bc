// The two passes of the CPU's transform, compiled once for each instruction set.
#pragma once

#include <span>
#include <string_view>

#include "core/squaring/cpu/simd_plan.h"

namespace mersenne::cpu {

// What a column pass reads and writes. It starts from the points, or else from words + sign * addend, and it
// ends in the points, or else in `to_words`.
struct ColumnJob {
  double* points = nullptr;
  const i32* from_words = nullptr;
  const i32* addend = nullptr;
  double sign = 0;
  i32* to_words = nullptr;
  CarryStep step{.multiplier = 1};
  bool sums_carries = false;
};

// One thread's part of a column pass. Its first block waits for the carries of the part before.
struct ColumnPart {
  explicit ColumnPart(const SimdPlan& plan)
      : block(size_t{2} * plan.lanes * plan.rows), first_block(block.size()), carries(plan.rows + 1) {}

  AlignedDoubles block;
  AlignedDoubles first_block;
  std::vector<double> carries;  // out of row r of the last block so far, at r + 1
  double roundoff = 0;
  double carry_sum = 0;  // W of all that the latest pass carried into its words: see exact_check.h
};

// An operand, less any subtrahend. With no operand, the points are squared.
struct Factor {
  const double* operand = nullptr;
  const double* subtrahend = nullptr;
};

struct SimdPasses {
  std::string_view name;
  u32 lanes;

  // The blocks from `first` up to `end`, but for the last steps of the first.
  void (*begin_columns)(const SimdPlan& plan, const ColumnJob& job, u32 first, u32 end, ColumnPart& part);
  void (*end_columns)(const SimdPlan& plan, const ColumnJob& job, u32 first, const double* carries,
                      ColumnPart& part);

  // These take one pair of groups. An operand's rows are transformed, and stay so.
  void (*transform_rows)(const SimdPlan& plan, u32 pair, double* points);
  // Pair 0 needs two groups of scratch.
  void (*multiply_rows)(const SimdPlan& plan, u32 pair, double* points, const Factor& factor,
                        double* scratch);

  // W of the words in the blocks from `first` up to `end`.
  double (*sum_words)(const SimdPlan& plan, const i32* words, u32 first, u32 end);
};

// Those that this CPU can run, the best first. None, if it has no vectors with a fused multiply-add.
std::span<const SimdPasses> supported_simd_passes();

}  // namespace mersenne::cpu
