#include "core/math/primes.h"

#include <algorithm>

namespace mersenne {

// Each range pays for its own sieving primes, so the ranges grow.
void PrimeStream::refill() {
  constexpr u64 kLongestStride = 1 << 24;
  primes_ = primes_between(unsieved_, unsieved_ + stride_ - 1);
  taken_ = 0;
  unsieved_ += stride_;
  stride_ = std::min(4 * stride_, kLongestStride);
}

}  // namespace mersenne
