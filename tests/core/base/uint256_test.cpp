#include "core/base/uint256.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "core/base/big_integer.h"

namespace mersenne {
namespace {

const mpz_class kModulus = mpz_class(1) << 256;

RC_GTEST_PROP(UInt256, AgreesWithGmp, (const UInt256::Limbs& left, const UInt256::Limbs& right, u64 small)) {
  const UInt256 a = UInt256::from_limbs(left);
  const UInt256 b = UInt256::from_limbs(right);
  const u64 divisor = small | 1;
  RC_ASSERT(a + b == to_uint256(to_mpz(a) + to_mpz(b)));
  RC_ASSERT(a - b == to_uint256(to_mpz(a) + kModulus - to_mpz(b)));
  RC_ASSERT(a * small == to_uint256(to_mpz(a) * small));
  RC_ASSERT(a / divisor == to_uint256(to_mpz(a) / divisor));
  RC_ASSERT(a % divisor == mpz_class(to_mpz(a) % divisor).get_ui());
  RC_ASSERT((a < b) == (to_mpz(a) < to_mpz(b)));
  RC_ASSERT(a.to_string() == to_mpz(a).get_str());
  RC_ASSERT(*UInt256::from_decimal(a.to_string()) == a);
}

TEST(UInt256, ReadsOnlyDigitsThatFit) {
  EXPECT_EQ(UInt256::from_decimal(mpz_class(kModulus - 1).get_str()), UInt256::max());
  EXPECT_FALSE(UInt256::from_decimal(kModulus.get_str()));
  EXPECT_FALSE(UInt256::from_decimal(""));
  EXPECT_FALSE(UInt256::from_decimal("-1"));
}

}  // namespace
}  // namespace mersenne
