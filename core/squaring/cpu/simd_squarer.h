// Squaring on the CPU, by an irrational-base discrete weighted transform (Crandall and Fagin) in FP64.
#pragma once

#include <tbb/task_arena.h>

#include <atomic>
#include <memory>

#include "core/squaring/cpu/simd_passes.h"
#include "core/squaring/squarer.h"

namespace mersenne::cpu {

// The squarers that are alive share these evenly. So a list of tests runs one on each core, and the last or
// only test runs on all.
struct SharedCores {
  explicit SharedCores(unsigned threads) : count(threads), arena(static_cast<int>(threads)) {}

  const unsigned count;
  tbb::task_arena arena;
  std::atomic<unsigned> users = 0;
};

// `words` is one of simd_lengths().
std::unique_ptr<Squarer> make_simd_squarer(const SimdPasses& passes, const SquarerRequest& request, u32 words,
                                           std::shared_ptr<SharedCores> cores);

}  // namespace mersenne::cpu
