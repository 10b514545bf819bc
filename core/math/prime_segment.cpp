#include "core/math/prime_segment.h"

#include <algorithm>
#include <cmath>

#include "core/math/primes.h"

namespace mersenne {

PrimeSegment::PrimeSegment(u64 first, u64 last) {
  primes = primes_between(std::max<u64>(first, 3), last);
  if (primes.empty()) return;
  layout.first_half = primes.front() / 2;
  layout.positions = static_cast<u32>(primes.back() / 2 - layout.first_half + 1);
  layout.prime_count = static_cast<u32>(primes.size());
  words.resize((layout.positions + 31) / 32);
  for (u32 index = layout.prime_count; index-- > 0;) {
    const u64 position = primes[index] / 2 - layout.first_half;
    words[position / 32].bits |= u32{1} << position % 32;
    words[position / 32].primes_before = index;
  }
}

std::span<const u32> PrimeSegment::sieve_primes() const {
  const std::span<const u32> all = all_cycle_sieve_primes();
  const u64 largest_half = primes.empty() ? 0 : primes.back() / 2;
  return {all.begin(), std::ranges::partition_point(all, [&](u64 r) { return r * r <= largest_half; })};
}

std::span<const u32> all_cycle_sieve_primes() {
  static const std::vector<u32> primes =
      primes_between_as<u32>(3, static_cast<u64>(std::sqrt(0.5 * kLargestCycleDivisor)) + 1);
  return primes;
}

}  // namespace mersenne
