// The odd primes of a short range, in the forms that the cycle sieve (kernels/numbers/cycles.h) works on.
#pragma once

#include <span>
#include <vector>

#include "core/math/number_engine.h"
#include "kernels/numbers/cycles.h"

namespace mersenne {

struct PrimeSegment {
  // Those in [first, last], for last <= kLargestCycleDivisor and last - first < 2^28.
  PrimeSegment(u64 first, u64 last);

  // The odd primes up to the root of the segment's largest m.
  std::span<const u32> sieve_primes() const;

  std::vector<u64> primes;
  std::vector<PrimeWord> words;
  CycleSegment layout{};
};

// Enough for any segment.
std::span<const u32> all_cycle_sieve_primes();

}  // namespace mersenne
