#include "core/compat/legacy/row_check.h"

#include <fmt/format.h>

#include "core/base/big_integer.h"
#include "core/math/factors.h"

namespace mersenne {
namespace {

constexpr u64 kLargestExponentTestedWhole = 2000;  // a few milliseconds each

bool is_mersenne_prime_by_gmp(u64 exponent) {
  const mpz_class number = (mpz_class(1) << gmp_bits(exponent)) - 1;
  return mpz_probab_prime_p(number.get_mpz_t(), 1) != 0;
}

std::optional<UInt256> first_factor(u64 exponent, const KRange& range, u64 k_to_try) {
  for (UInt256 k = range.first; k <= range.last && k - range.first < k_to_try; k += 1) {
    const UInt256 q = candidate_at(exponent, k);
    const bool two_is_a_square = q.low64() % 8 == 1 || q.low64() % 8 == 7;
    if (two_is_a_square && is_factor(exponent, q)) return q;
  }
  return std::nullopt;
}

}  // namespace

std::string check_row(const Row& row, const KRange& asked, u64 k_to_try) {
  const u64 p = row.exponent;
  const bool prime_exponent = is_prime_by_gmp(p);
  if (prime_exponent == (row.status == Status::CompositeExponent)) {
    return prime_exponent ? "the exponent is prime" : "the exponent is not prime";
  }
  if (!prime_exponent) return {};

  KRange without_factor = asked;
  if (row.status == Status::Factored) {
    if (!is_factor(p, row.factor())) return fmt::format("{} is no factor", row.factor().to_string());
    if (row.range.first != asked.first || !asked.contains(row.range.last))
      return "the factor is out of range";
    without_factor.last = row.range.last - 1;
  } else if (row.status == Status::NoFactor) {
    if (row.range != asked) return "another range was searched";
  } else if (p <= kLargestExponentTestedWhole &&
             is_mersenne_prime_by_gmp(p) != (row.status == Status::Prime)) {
    return fmt::format("GMP disagrees with '{}'", name_of(row.status));
  }
  const std::optional<UInt256> missed = first_factor(p, without_factor, k_to_try);
  return missed ? fmt::format("the factor {} was missed", missed->to_string()) : "";
}

}  // namespace mersenne
