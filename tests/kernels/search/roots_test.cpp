#include "kernels/search/roots.h"

#include <gtest/gtest.h>

#include <random>

#include "core/base/uint256.h"

namespace mersenne {
namespace {

constexpr u32 kLargestWheel = 4620;

TEST(SieveRoots, StrikeTheFirstMultipleAtAnyOffsetOfAJob) {
  constexpr u64 kOffsets = u64{kLargestWheel} * (SEARCH_MAX_CLASS_POSITIONS + 1);
  constexpr u32 kLargestPrime = SEARCH_MAX_SIEVE_LIMIT - 3;
  std::mt19937_64 random(1);
  for (const u32 prime : {13U, 31U, 65537U, 8388593U, kLargestPrime}) {
    for (int i = 0; i < 20000; ++i) {
      const u64 exponent = random() >> (1 + random() % 59) | 1;
      if (exponent % prime == 0) continue;
      const u128 q = u128{random()} << 32 ^ random();
      const u64 offset = i % 2 == 0 ? random() % kOffsets : kOffsets - i;
      const u32 position =
          first_strike(find_root(exponent, static_cast<u64>(q), q >> 64, kLargestWheel, prime), offset);
      ASSERT_LT(position, prime);
      ASSERT_EQ((UInt256(offset + u64{position} * kLargestWheel) * (2 * exponent) + q) % prime, 0U);
    }
  }
}

TEST(SieveRoots, TheExponentItselfStrikesNothing) {
  EXPECT_GE(first_strike(find_root(1277, 2555, 0, kLargestWheel, 1277), 12345), SEARCH_MAX_SEGMENT_POSITIONS);
}

}  // namespace
}  // namespace mersenne
