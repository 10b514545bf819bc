#include "core/math/primes.h"

#include <gtest/gtest.h>

#include "core/math/factors.h"

namespace mersenne {
namespace {

std::vector<u64> primes_by_gmp(u64 first, u64 last) {
  std::vector<u64> primes;
  for (u64 number = first; number <= last; ++number) {
    if (is_prime_by_gmp(number)) primes.push_back(number);
  }
  return primes;
}

TEST(Primes, EverySmallRangeIncludesBothEnds) {
  for (u64 first = 0; first < 60; ++first) {
    for (u64 last = 0; last < 130; ++last) {
      const std::vector<u64> expected = primes_by_gmp(first, last);
      ASSERT_EQ(primes_between(first, last), expected) << first << " to " << last;
      ASSERT_EQ(count_primes(first, last), expected.size()) << first << " to " << last;
    }
  }
}

TEST(Primes, AreRightAroundLargeSquaresAndPowersOfTwo) {
  for (const u64 middle : {u64{65521} * 65521, u64{1} << 32, u64{1000003} * 1000003, u64{1} << 48}) {
    EXPECT_EQ(primes_between(middle - 2000, middle), primes_by_gmp(middle - 2000, middle)) << middle;
    EXPECT_EQ(primes_between(middle, middle + 2000), primes_by_gmp(middle, middle + 2000)) << middle;
  }
}

TEST(Primes, AStreamLosesNoneBetweenItsRanges) {
  EXPECT_EQ(count_primes(0, 100'000'000), 5'761'455);
  PrimeStream stream(2);
  for (const u64 prime : primes_between(0, 30'000'000)) ASSERT_EQ(stream.next(), prime);
}

}  // namespace
}  // namespace mersenne
