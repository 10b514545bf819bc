#include "core/math/primes.h"

#include <primesieve.hpp>

namespace mersenne {

std::vector<u64> primes_between(u64 first, u64 last) {
  std::vector<u64> primes;
  if (first <= last) primesieve::generate_primes(first, last, &primes);
  return primes;
}

u64 count_primes(u64 first, u64 last) { return primesieve::count_primes(first, last); }

}  // namespace mersenne
