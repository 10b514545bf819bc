#include "core/math/primes.h"

#include <algorithm>
#include <primesieve.hpp>

namespace mersenne {

std::vector<u64> primes_between(u64 first, u64 last) {
  std::vector<u64> primes;
  if (first <= last) primesieve::generate_primes(first, last, &primes);
  return primes;
}

u64 count_primes(u64 first, u64 last) { return primesieve::count_primes(first, last); }

// Each range pays for its own sieving primes, so the ranges grow.
void PrimeStream::refill() {
  constexpr u64 kLongestStride = 1 << 24;
  primes_ = primes_between(unsieved_, unsieved_ + stride_ - 1);
  taken_ = 0;
  unsieved_ += stride_;
  stride_ = std::min(4 * stride_, kLongestStride);
}

}  // namespace mersenne
