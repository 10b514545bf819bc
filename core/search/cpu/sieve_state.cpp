#include "core/search/cpu/sieve_state.h"

#include <algorithm>

#include "core/math/primes.h"

namespace mersenne::cpu {

const ClearBitTable& clear_bit_table(u32 scale) {
  static const auto tables = [] {
    std::array<ClearBitTable, kWheels.size() + 1> result{};
    for (u32 index = 0; index < result.size(); ++index) {
      const u32 factor = index < kWheels.size() ? kWheels[index] : 1;
      for (u32 byte = 0; byte < 256; ++byte) {
        for (u32 bit = 0, count = 0; bit < 8; ++bit) {
          if ((byte >> bit & 1) == 0) result[index][byte][count++] = factor * bit;
        }
      }
    }
    return result;
  }();
  return tables[std::ranges::find(kWheels, scale) - kWheels.begin()];
}

SievePrimes::SievePrimes(u32 largest) : limit(largest) {
  primes = primes_between_as<i32>(3, limit);
  PrimeStream beyond(limit + 1);
  for (size_t i = 0; i < kSlack; ++i) primes.push_back(static_cast<i32>(beyond.next()));
  values.assign(primes.begin(), primes.end());
  for (const double value : values) reciprocals.push_back(1 / value);
  root_factors.assign(primes.size(), 1);
  for (u32 index = 0; primes[index] < static_cast<i32>(kPatternLimit); ++index) {
    const u32 prime = primes[index];
    // An odd square is 1 modulo 8, so this multiple of the prime is -1 modulo 8.
    const u32 eighth = (prime * (-prime % 8) + 1) / 8;
    root_factors[index] = prime - eighth;
    std::vector<u8>& pattern = patterns.emplace_back(prime + kPatternRun);
    for (u32 bit = 0; bit < 8 * pattern.size(); bit += prime) pattern[bit / 8] |= 1 << bit % 8;
  }
}

const SievePrimes& sieve_primes(u32 limit) {
  static const SievePrimes small(1 << 16);
  if (limit <= small.limit) return small;
  static const SievePrimes large(kLargestSieveLimit);
  return large;
}

void SieveState::choose_primes(u64 exponent, u32 wheel, u32 limit) {
  table = &sieve_primes(limit);
  const auto& primes = table->primes;
  const auto count_up_to = [&](u64 bound) {
    const auto stop = primes.begin() + std::min<u64>(primes.size(), bound / 2);
    return static_cast<u32>(std::upper_bound(primes.begin(), stop, static_cast<i32>(bound)) - primes.begin());
  };
  end = count_up_to(limit);
  for (first = 0; first < end && wheel % primes[first] == 0;) ++first;
  skipped = exponent <= limit ? count_up_to(exponent) - 1 : end;
  if (roots.size() < end + kSlack) {
    bases.resize(end + kSlack), slopes.resize(end + kSlack);
    roots.resize(end + kSlack), last_strikes.resize(end + kSlack);
  }
}

}  // namespace mersenne::cpu
