#include "core/io/input/results/listed_divisor.h"

#include <fmt/format.h>

#include "core/base/big_integer.h"

namespace mersenne {
namespace {

ListedDivisor classified(u64 exponent, const UInt256& q) {
  return {.value = q, .kind = classify_divisor(exponent, q)};
}

ListedDivisor classified(u64 exponent, const mpz_class& q) {
  if (mpz_sizeinbase(q.get_mpz_t(), 2) <= kCandidateBits) return classified(exponent, to_uint256(q));
  return {.long_value = q, .kind = classify_long_divisor(exponent, q)};
}

}  // namespace

ListedDivisor check_divisor(u64 exponent, const claim::Factor& factor) {
  const std::optional<UInt256> number = UInt256::from_decimal(factor.digits);
  const auto as_listed = [&] {
    return number ? classified(exponent, *number) : classified(exponent, mpz_class(factor.digits, 10));
  };
  if (!factor.may_be_k) return as_listed();

  // A divisor of M_p is 1 modulo 2p, if p is prime. So a list of k is spared a power for each.
  const bool may_divide = !number || *number % (2 * exponent) == 1;
  if (may_divide) {
    if (ListedDivisor listed = as_listed(); listed.kind != DivisorKind::NoDivisor) return listed;
  }
  ListedDivisor of_k =
      number && number->bit_width() < kCandidateBits - 64
          ? classified(exponent, candidate_at(exponent, *number))
          : classified(exponent, mpz_class(mpz_class(factor.digits, 10) * to_mpz(2 * exponent) + 1));
  if (of_k.kind == DivisorKind::NoDivisor || of_k.kind == DivisorKind::Itself) return as_listed();
  return of_k;
}

std::string describe(const ListedDivisor& divisor) {
  const bool is_short = divisor.value && divisor.kind != DivisorKind::Itself;
  return fmt::format("{} {}", is_short ? divisor.value->to_string() : "the number listed",
                     describe(*divisor.kind));
}

}  // namespace mersenne
