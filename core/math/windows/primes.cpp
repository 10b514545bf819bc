// A plain segmented sieve of Eratosthenes over the odd numbers.
#include "core/math/primes.h"

#include <algorithm>
#include <cmath>

namespace mersenne {
namespace {

constexpr u64 kOddsASegment = 1 << 18;  // a byte each, to fit the second-level cache

// Visits the odd primes. The odd number 2h + 1 is known by its half, h.
template <class Visit>
void sieve_odd_numbers(u64 first, u64 last, const Visit& visit) {
  if (last < 3 || first > last) return;
  const u64 first_half = std::max<u64>(first, 3) / 2;
  const u64 end_half = (last - 1) / 2 + 1;
  // One more than the root covers its rounding.
  const u64 root = last < 9 ? 0 : static_cast<u64>(std::sqrt(static_cast<double>(last))) + 1;
  const std::vector<u64> sieving = primes_between(3, root);

  std::vector<u64> next_multiples;
  next_multiples.reserve(sieving.size());
  for (const u64 prime : sieving) {
    const u64 first_in_range = first_half + (prime / 2 + prime - first_half % prime) % prime;
    next_multiples.push_back(std::max(first_in_range, prime * prime / 2));
  }

  std::vector<u8> composite;
  for (u64 start = first_half; start < end_half; start += kOddsASegment) {
    const u64 count = std::min(kOddsASegment, end_half - start);
    composite.assign(count, 0);
    u8* const marks = composite.data();
    for (std::size_t i = 0; i < sieving.size(); ++i) {
      const u64 prime = sieving[i];
      u64 place = next_multiples[i] - start;
      for (; place < count; place += prime) marks[place] = 1;
      next_multiples[i] = start + place;
    }
    for (u64 place = 0; place < count; ++place) {
      if (marks[place] == 0) visit(2 * (start + place) + 1);
    }
  }
}

bool holds_two(u64 first, u64 last) { return first <= 2 && last >= 2; }

}  // namespace

std::vector<u64> primes_between(u64 first, u64 last) {
  std::vector<u64> primes;
  if (holds_two(first, last)) primes.push_back(2);
  sieve_odd_numbers(first, last, [&](u64 prime) { primes.push_back(prime); });
  return primes;
}

u64 count_primes(u64 first, u64 last) {
  u64 count = holds_two(first, last) ? 1 : 0;
  sieve_odd_numbers(first, last, [&](u64 /*prime*/) { ++count; });
  return count;
}

}  // namespace mersenne
