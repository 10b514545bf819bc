// `verify` with a GMP whose `long` has 32 bits, as on Windows.

#include <gmock/gmock.h>
#include <gmpxx.h>

#include "core/base/big_integer.h"
#include "core/tools/verify/verify.h"
#include "tests/support/files.h"

namespace mersenne {

extern "C" void __wrap___gmpz_powm_ui(mpz_ptr power, mpz_srcptr base, unsigned long exponent,
                                      mpz_srcptr modulus) {
  mpz_powm(power, base, mpz_class(static_cast<u32>(exponent)).get_mpz_t(), modulus);
}

TEST(VerifyWithAShortLong, JudgesALongDivisorByItsWholeExponent) {
  // M521 divides 2^n - 1 just when 521 divides n. That holds for the low 32 bits of this prime, but not for
  // it.
  u64 exponent = (u64{1} << 32) + 521;
  while (mpz_probab_prime_p(to_mpz(exponent).get_mpz_t(), 20) == 0) exponent += 2 * 521;
  const mpz_class false_factor = (mpz_class(1) << 521) - 1;
  const TemporaryFolder folder;
  const auto path = folder.write("results.csv", "p,divisor,searchedMersenne,detailedCheck,passedAllTests\n" +
                                                    std::to_string(exponent) + "," + false_factor.get_str() +
                                                    ",True,True,False\n");
  std::string problems;
  EXPECT_EQ(verify_file({.path = path.string()}, {}, [&](const std::string& problem) { problems += problem; })
                .wrong,
            1);
  EXPECT_THAT(problems, testing::HasSubstr("no divisor"));
}

}  // namespace mersenne
