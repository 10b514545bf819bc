// Decides with GMP what a claimed factor is to M_p.
#pragma once

#include "core/io/input/results/claims.h"
#include "core/math/factors.h"

namespace mersenne {

struct ListedDivisor {
  std::optional<UInt256> value;  // if it is below 2^256
  mpz_class long_value;          // if it is not
  // Nothing for a proper divisor that is too long to be tested for primality.
  std::optional<DivisorKind> kind;
};

// A number that may be a k is taken for one only if it is no divisor itself, and 2kp + 1 is.
ListedDivisor check_divisor(u64 exponent, const claim::Factor& factor);

// Such as "367 is no divisor of M_p". It has a `kind`.
std::string describe(const ListedDivisor& divisor);

}  // namespace mersenne
