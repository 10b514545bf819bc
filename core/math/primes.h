// Lists of primes. On Linux they come from primesieve, which Debian does not build for MinGW.
#pragma once

#include <vector>

#include "core/base/integers.h"

namespace mersenne {

// Both ends are included. The time grows with the length of the range, and with the square root of `last`.
std::vector<u64> primes_between(u64 first, u64 last);
u64 count_primes(u64 first, u64 last);

template <class Number>
std::vector<Number> primes_between_as(u64 first, u64 last) {
  const std::vector<u64> primes = primes_between(first, last);
  return {primes.begin(), primes.end()};
}

// The primes from `first` on, for as long as they are asked for.
class PrimeStream {
 public:
  explicit PrimeStream(u64 first) : unsieved_(first) {}

  u64 next() {
    while (taken_ == primes_.size()) refill();
    return primes_[taken_++];
  }

 private:
  void refill();

  u64 unsieved_;
  u64 stride_ = 1 << 12;
  std::vector<u64> primes_;
  std::size_t taken_ = 0;
};

}  // namespace mersenne
