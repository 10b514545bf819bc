// The parts that everything else is held against, each compared with its definition.
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "core/base/big_integer.h"
#include "core/math/factors.h"
#include "core/math/k_range.h"
#include "core/search/check/expected_tally.h"
#include "core/search/check/gmp_engine.h"
#include "core/search/check/known_answers.h"
#include "core/search/check/plain_sieve.h"
#include "core/search/check/residues.h"
#include "core/search/check/result_check.h"

namespace mersenne {
namespace {

UInt256 decimal(std::string_view digits) { return UInt256::from_decimal(digits).value(); }

std::vector<std::string> factors_by_gmp(u64 exponent, const UInt256& k_first, u64 count) {
  const WorkUnit unit{.spans = {{exponent, k_first, count}}, .match_bits = 6, .sample_seed = 1};
  const CheckedUnit checked = check_result(unit, GmpEngine().search(unit));
  EXPECT_EQ(checked.failure, "");
  std::vector<std::string> factors;
  factors.reserve(checked.factors.size());
  for (const SpanFactor& factor : checked.factors) {
    factors.push_back(candidate_at(exponent, k_first + factor.offset).to_string());
  }
  return factors;
}

TEST(Factors, AreProperPrimeDivisors) {
  EXPECT_EQ(classify_divisor(37, 223), DivisorKind::Factor);
  EXPECT_EQ(classify_divisor(61, 3202882762801), DivisorKind::NoDivisor);
  EXPECT_EQ(classify_divisor(89, decimal("618970019642690137449562111")), DivisorKind::Itself);
  EXPECT_EQ(classify_divisor(11, 2047), DivisorKind::Itself);
  EXPECT_EQ(classify_divisor(256, UInt256::max()), DivisorKind::Itself);
  EXPECT_EQ(classify_divisor(7901, 20975558999), DivisorKind::Composite);
  EXPECT_EQ(classify_divisor(12, 15), DivisorKind::Composite);
  for (const u64 trivial : {0, 1, 2, 446}) EXPECT_EQ(classify_divisor(37, trivial), DivisorKind::NoDivisor);
  EXPECT_TRUE(is_proper_divisor(100043, 1921661359223));
  EXPECT_FALSE(is_factor(100043, 1921661359223));
  EXPECT_FALSE(is_proper_divisor(2, 3));
  EXPECT_FALSE(is_factor(31, 2147483647));
  EXPECT_FALSE(is_factor(37, 149));
  EXPECT_TRUE(is_factor(137, decimal("5439042183600204290159")));
}

TEST(KnownDivisors, AreWhatTheySayAndHaveEveryLength) {
  std::set<unsigned> lengths;
  for (const KnownDivisor& divisor : known_divisors()) {
    EXPECT_TRUE(is_prime_by_gmp(divisor.exponent));
    EXPECT_EQ(classify_divisor(divisor.exponent, divisor.q),
              divisor.prime ? DivisorKind::Factor : DivisorKind::Composite);
    EXPECT_EQ(is_factor(divisor.exponent, divisor.q), divisor.prime);
    lengths.insert(divisor.q.bit_width());
  }
  for (unsigned bits = 7; bits <= 100; ++bits) EXPECT_TRUE(lengths.contains(bits)) << bits;
  EXPECT_GT(*lengths.rbegin(), 192U);
}

TEST(Residues, FollowTheirDefinitions) {
  for (const unsigned bits : {5, 32, 64, 65, 96, 200, 256}) {
    const UInt256 q = UInt256::power_of_two(bits) - 3;
    const mpz_class power = mpz_class(1) << 1009;
    const UInt256 doubled = exact_residue(ResidueForm::DoubledPower, 1009, q);
    EXPECT_EQ(to_mpz(doubled), (2 * power - 2) % to_mpz(q));
    EXPECT_EQ((to_mpz(exact_residue(ResidueForm::InversePower, 1009, q)) + 1) * power % to_mpz(q), 1);
    for (int multiple = -3; multiple <= 2; ++multiple) {
      const auto word = static_cast<u32>(doubled.low64() + multiple * q.low64());
      EXPECT_EQ(word_fits_residue(word, doubled, q), multiple >= -2 && multiple <= 1);
    }
    EXPECT_FALSE(word_fits_residue(static_cast<u32>(q.low64()), 0, q));
  }
}

TEST(PlainSieve, AgreesWithDivision) {
  for (const u64 exponent : {u64{13}, u64{100043}, kExponentLimit - 25}) {
    for (const u32 limit : {0, 13, 1000, 70'000}) {
      mpz_class primorial;
      mpz_primorial_ui(primorial.get_mpz_t(), limit);
      const UInt256 k = UInt256::power_of_two(64) - 1000 + limit;
      for (const u32 step : {1, 60}) {
        const std::vector<u8> survives = plain_sieve(exponent, k, step, 300, limit);
        for (u64 i = 0; i < survives.size(); ++i) {
          ASSERT_EQ(survives[i] == 1, gcd(primorial, to_mpz(candidate_at(exponent, k + step * i))) == 1);
        }
      }
    }
  }
}

TEST(ExpectedTally, AgreesWithCounting) {
  std::mt19937_64 random(1);
  for (const u32 wheel : {4, 12, 60, 420, 4620}) {
    for (const u64 exponent : {u64{13}, u64{19}, u64{138'000'001}, kExponentLimit - 25}) {
      for (const u64 count : {1U, 3U, wheel - 1, wheel, wheel + 1, 3 * wheel + 7}) {
        const Span span{exponent, UInt256{random()} * random(), ~u64{0}};
        const Piece piece{.wheel = wheel, .offset = random() / 2, .count = count};
        Tally counted;
        for (u64 offset = piece.offset; offset < piece.offset + count; ++offset) {
          if (is_searched_class(exponent, span.k_first + offset, wheel))
            counted.add_segment(offset, wheel, 1);
        }
        ASSERT_EQ(expected_tally(span, piece), counted) << wheel << " " << exponent << " " << count;
      }
    }
  }
  EXPECT_EQ(expected_tally({13, 1, 4620}, {.wheel = 4620, .count = 4620}).positions, 960U);
  EXPECT_TRUE(is_valid_wheel(60, 7));
  EXPECT_FALSE(is_valid_wheel(420, 7));
  EXPECT_FALSE(is_valid_wheel(8, 13));
}

TEST(GmpEngine, FindsThePrimeFactorsAlone) {
  using Factors = std::vector<std::string>;
  for (const u64 exponent : {3, 5, 7, 13}) EXPECT_EQ(factors_by_gmp(exponent, 1, 2000), Factors{});
  EXPECT_EQ(factors_by_gmp(11, 1, 200'000), (Factors{"23", "89"}));
  EXPECT_EQ(factors_by_gmp(43, 1, 200'000), (Factors{"431", "9719", "2099863"}));
  EXPECT_EQ(factors_by_gmp(100043, 1, 10'000), (Factors{"200087", "9604129", "47420383"}));
  EXPECT_EQ(factors_by_gmp(100043, 9'604'170, 10), Factors{});  // holds 200087 * 9604129
  EXPECT_EQ(factors_by_gmp(137, decimal("19850518918248920000"), 1001), Factors{"5439042183600204290159"});
  EXPECT_EQ(factors_by_gmp(1009, last_k_below(1009, 256) - 999, 1000), Factors{});
}

TEST(GmpEngine, PassesItsKnownAnswers) {
  GmpEngine engine;
  for (const u64 window : {1, 24, 3000}) {
    const KnownAnswerReport report = test_known_answers(engine, engine.kernels()[0], window);
    EXPECT_EQ(report.failure, "");
    EXPECT_EQ(report.divisors, known_divisors().size());
  }
}

}  // namespace
}  // namespace mersenne
