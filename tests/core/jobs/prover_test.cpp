#include <gmock/gmock.h>

#include "core/base/big_integer.h"
#include "core/base/errors.h"
#include "core/math/perfect_number.h"
#include "core/squaring/modulus.h"
#include "tests/core/jobs/known_residues.h"
#include "tests/support/test_prover.h"

namespace mersenne {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(MersenneModulus, ReducesAsDivisionDoes) {
  gmp_randclass random(gmp_randinit_default);
  for (const u64 exponent : {3, 61, 64, 65, 127, 128, 1279}) {
    MersenneModulus modulus(exponent);
    const mpz_class& m = modulus.value();
    std::vector<mpz_class> numbers{0, 1, m - 1, m, m + 1, m * m, 2 * m};
    for (unsigned i = 0; i < 100; ++i)
      numbers.emplace_back(random.get_z_bits(gmp_bits(1 + i * exponent / 30)));
    for (const mpz_class& magnitude : numbers) {
      for (mpz_class number : {magnitude, mpz_class(-magnitude)}) {
        const mpz_class expected = (number % m + m) % m;
        modulus.reduce(number);
        ASSERT_EQ(number, expected) << exponent;
      }
    }
  }
}

TEST(Prover, GivesTheKnownResidues) {
  Prover prover;
  for (const auto& [exponent, lucas_lehmer, prp] : kKnownResidues) {
    const Verdict by_lucas = prover.prove({exponent, TestMethod::LucasLehmer});
    EXPECT_EQ(by_lucas.res64, lucas_lehmer) << exponent;
    EXPECT_EQ(by_lucas.iterations, exponent - 2);
    EXPECT_EQ(by_lucas.status, exponent == 11213 ? TestStatus::Prime : TestStatus::Composite);
    const Verdict by_prp = prover.prove({exponent, TestMethod::Prp});
    EXPECT_EQ(by_prp.res64, prp) << exponent;
    EXPECT_EQ(by_prp.iterations, exponent);
    EXPECT_EQ(by_prp.status, exponent == 11213 ? TestStatus::ProbablePrime : TestStatus::Composite);
    EXPECT_EQ(by_lucas.check_errors + by_prp.check_errors, 0);
  }
}

TEST(Prover, FindsExactlyTheKnownPrimesAmongSmallExponents) {
  Prover prover;
  for (const TestMethod method : {TestMethod::LucasLehmer, TestMethod::Prp}) {
    std::vector<u64> primes;
    for (u64 exponent = 2; exponent < 2300; ++exponent) {
      const Verdict verdict = prover.prove({exponent, method});
      const bool is_prime = mpz_probab_prime_p(to_mpz(exponent).get_mpz_t(), 20) != 0;
      ASSERT_EQ(verdict.status == TestStatus::CompositeExponent, !is_prime) << exponent;
      ASSERT_EQ(verdict.res64.has_value(), is_prime && exponent > 2) << exponent;
      if (verdict.status == TestStatus::Prime || verdict.status == TestStatus::ProbablePrime) {
        primes.push_back(exponent);
      }
    }
    EXPECT_THAT(primes, testing::ElementsAreArray(known_mersenne_exponents().first(17)));
  }
}

TEST(Prover, StopsAtEveryLimit) {
  constexpr u64 kExponent = 101;
  const mpz_class modulus = MersenneModulus(kExponent).value();
  Prover prover;
  for (const TestMethod method : {TestMethod::LucasLehmer, TestMethod::Prp}) {
    const bool is_prp = method == TestMethod::Prp;
    const u64 full = is_prp ? kExponent : kExponent - 2;
    mpz_class residue = is_prp ? 3 : 4;
    for (u64 limit = 0; limit < full; ++limit) {
      const Verdict verdict = prover.prove({kExponent, method, {}, limit});
      ASSERT_EQ(verdict.status, TestStatus::Partial);
      ASSERT_EQ(verdict.iterations, limit);
      ASSERT_EQ(verdict.res64, to_uint256(residue).low64()) << limit;
      residue = (residue * residue - (is_prp ? 0 : 2)) % modulus;
    }
    for (const u64 limit : {full, ~u64{0}}) {
      const Verdict verdict = prover.prove({kExponent, method, {}, limit});
      EXPECT_EQ(verdict.status, TestStatus::Composite);
      EXPECT_EQ(verdict.iterations, full);
    }
  }
}

TEST(Prover, TestsCofactors) {
  Prover prover;
  TestRequest request{2699, TestMethod::Prp, {5399, 307687, 1187561, to_mpz(7570504839257)}};
  EXPECT_EQ(prover.prove(request).status, TestStatus::Composite);
  request.known_factors.push_back(to_mpz(1987104667810711));
  const Verdict verdict = prover.prove(request);
  EXPECT_EQ(verdict.status, TestStatus::ProbablePrime);
  EXPECT_EQ(verdict.res64, known_residues_of(2699).prp);
  EXPECT_EQ(prover.prove({11, TestMethod::Prp, {89}}).status, TestStatus::ProbablePrime);
  EXPECT_EQ(prover.prove({29, TestMethod::Prp, {233}}).status, TestStatus::Composite);
}

TEST(Prover, RefusesWhatItCannotTest) {
  const auto refuses = [](const TestRequest& request, const char* cause) {
    EXPECT_THAT([&] { Prover().prove(request); }, ThrowsMessage<UsageError>(HasSubstr(cause)));
  };
  refuses({1}, "below 2");
  refuses({4294967311}, "too large");
  refuses({11, TestMethod::LucasLehmer, {23}}, "only a PRP test");
  refuses({11, TestMethod::Prp, {47}}, "47 is no factor of M11");
  refuses({11, TestMethod::Prp, {0}}, "0 is no factor");
  refuses({11, TestMethod::Prp, {1}}, "1 is no factor");
  refuses({11, TestMethod::Prp, {23, 23}}, "given twice");
  refuses({11, TestMethod::Prp, {23, 89}}, "no cofactor");
  EXPECT_EQ(Prover().prove({u64{1} << 40}).status, TestStatus::CompositeExponent);
}

TEST(PerfectNumber, IsWrittenInFull) {
  EXPECT_EQ(perfect_number_digits(2, {}), "6");
  EXPECT_EQ(perfect_number_digits(31, {}), "2305843008139952128");
  EXPECT_EQ(perfect_number_digits(44497, {}).size(), 26790);
}

TEST(ProverFull, GivesTheResidueOfALongerTest) {
  EXPECT_EQ(Prover().prove({100003, TestMethod::Prp}).res64, 0x1CF45E9503C71FD6);
}

TEST(ProverFull, ProvesLargerPrimes) {
  for (const u64 exponent : {44497, 86243}) EXPECT_EQ(Prover().prove({exponent}).status, TestStatus::Prime);
}

}  // namespace
}  // namespace mersenne
