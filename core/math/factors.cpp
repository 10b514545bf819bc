#include "core/math/factors.h"

#include <gmp.h>

#include "core/base/big_integer.h"
#include "core/math/modular_power.h"

namespace mersenne {
namespace {

bool is_mersenne_number(u64 exponent, const UInt256& q) {
  return exponent <= 256 && q == UInt256::power_of_two(exponent) - 1;
}

bool divides(u64 exponent, const UInt256& q) { return q > 1 && power_of_two_modulo(exponent, q) == 1; }

}  // namespace

DivisorKind classify_divisor(u64 exponent, const UInt256& q) {
  if (!divides(exponent, q)) return DivisorKind::NoDivisor;
  if (is_mersenne_number(exponent, q)) return DivisorKind::Itself;
  return is_prime_by_gmp(q) ? DivisorKind::Factor : DivisorKind::Composite;
}

std::optional<DivisorKind> classify_long_divisor(u64 exponent, const mpz_class& q) {
  constexpr size_t kMostTestedBits = 10'000;
  const size_t bits = mpz_sizeinbase(q.get_mpz_t(), 2);
  if (bits == exponent && mpz_popcount(q.get_mpz_t()) == bits) return DivisorKind::Itself;
  if (long_power_of_two_modulo(exponent, q) != 1) return DivisorKind::NoDivisor;
  if (bits > kMostTestedBits) return std::nullopt;
  return mpz_probab_prime_p(q.get_mpz_t(), 1) != 0 ? DivisorKind::Factor : DivisorKind::Composite;
}

std::string_view describe(DivisorKind kind) {
  switch (kind) {
    case DivisorKind::NoDivisor:
      return "is no divisor of M_p";
    case DivisorKind::Itself:
      return "is M_p itself";
    case DivisorKind::Composite:
      return "divides M_p, but is composite";
    case DivisorKind::Factor:
      break;
  }
  return "is a prime factor of M_p";
}

bool is_proper_divisor(u64 exponent, const UInt256& q) {
  return divides(exponent, q) && !is_mersenne_number(exponent, q);
}

bool is_factor(u64 prime_exponent, const UInt256& q) {
  return divides(prime_exponent, q) && divisor_is_factor(prime_exponent, q);
}

bool divisor_is_factor(u64 prime_exponent, const UInt256& q) {
  if (is_mersenne_number(prime_exponent, q)) return false;
  // No prime factor is below 2p + 1, so no product of two is below its square.
  const u128 least_factor = u128{prime_exponent} * 2 + 1;
  return q < least_factor * least_factor || is_prime_by_gmp(q);
}

bool is_prime_by_gmp(const UInt256& n) {
  constexpr int kRounds = 24;  // the most for which GMP runs Baillie-PSW alone
  mpz_t view;
  return mpz_probab_prime_p(mpz_roinit_n(view, n.limbs().data(), 4), kRounds) != 0;
}

}  // namespace mersenne
