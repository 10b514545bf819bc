// The optional first stage. A prime q divides 2^p - 1 exactly when its cycle is p, so one pass over the
// primes up to a limit finds the factors up to it for all exponents at once.
#pragma once

#include <functional>
#include <stop_token>
#include <vector>

#include "core/math/k_range.h"
#include "core/math/number_engine.h"

namespace mersenne {

class DivisorsByCycle {
 public:
  // `found` is told the number of divisors so far. Throws Interrupted on a stop.
  DivisorsByCycle(NumberEngine& engine, u64 limit, const std::stop_token& stop,
                  const std::function<void(u64)>& found);

  // The part of a range that the table answers for. It may be empty.
  KRange reach(u64 exponent, const KRange& range) const;

  // The k of the factors in a range, ascending. GMP confirms each, and a false one is a Fault.
  std::vector<UInt256> factors_in(u64 exponent, const KRange& range) const;

 private:
  u64 limit_;
  std::vector<DivisorCycle> divisors_;  // by cycle, then by divisor
};

}  // namespace mersenne
