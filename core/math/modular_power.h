// Powers modulo a candidate or a divisor, by GMP.
#pragma once

#include <gmpxx.h>

#include "core/base/uint256.h"

namespace mersenne {

// For q > 0. Allocates nothing.
UInt256 power_modulo(const UInt256& base, u64 exponent, const UInt256& q);

inline UInt256 power_of_two_modulo(u64 exponent, const UInt256& q) { return power_modulo(2, exponent, q); }

// For a q of any length. GMP's own functions for a small exponent take a `long`, which may have only 32 bits.
mpz_class long_power_of_two_modulo(u64 exponent, const mpz_class& q);

}  // namespace mersenne
