#include "core/base/uint256.h"

#include <gtest/gtest.h>

#include "core/base/big_integer.h"

namespace mersenne {
namespace {

const mpz_class kModulus = mpz_class(1) << 256;

// Long runs of ones and zeros, which bring out the carries.
UInt256 awkward_number(gmp_randstate_t random, unsigned most_bits) {
  mpz_class number;
  mpz_rrandomb(number.get_mpz_t(), random, gmp_urandomm_ui(random, most_bits + 1));
  return to_uint256(number);
}

TEST(UInt256, AgreesWithGmp) {
  gmp_randstate_t random;
  gmp_randinit_default(random);
  for (int i = 0; i < 10'000 && !HasFailure(); ++i) {
    const UInt256 a = awkward_number(random, 300);
    const UInt256 b = awkward_number(random, 300);
    const u64 small = awkward_number(random, 80).low64();
    const u64 divisor = small | 1;
    SCOPED_TRACE(a.to_string() + ", " + b.to_string() + ", " + std::to_string(small));
    EXPECT_EQ(a + b, to_uint256(to_mpz(a) + to_mpz(b)));
    EXPECT_EQ(a - b, to_uint256(to_mpz(a) + kModulus - to_mpz(b)));
    EXPECT_EQ(a * small, to_uint256(to_mpz(a) * to_mpz(small)));
    EXPECT_EQ(a / divisor, to_uint256(to_mpz(a) / to_mpz(divisor)));
    EXPECT_EQ(a % divisor, to_uint256(to_mpz(a) % to_mpz(divisor)).low64());
    EXPECT_EQ(a < b, to_mpz(a) < to_mpz(b));
    EXPECT_EQ(a.to_string(), to_mpz(a).get_str());
    EXPECT_EQ(UInt256::from_decimal(a.to_string()), a);
  }
  gmp_randclear(random);
}

TEST(UInt256, ReadsOnlyDigitsThatFit) {
  EXPECT_EQ(UInt256::from_decimal(mpz_class(kModulus - 1).get_str()), UInt256::max());
  EXPECT_FALSE(UInt256::from_decimal(kModulus.get_str()));
  EXPECT_FALSE(UInt256::from_decimal(""));
  EXPECT_FALSE(UInt256::from_decimal("-1"));
}

}  // namespace
}  // namespace mersenne
