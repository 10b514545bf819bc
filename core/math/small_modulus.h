// Arithmetic modulo an odd prime below 2^32.
#pragma once

#include <optional>

#include "core/base/uint256.h"

namespace mersenne {

u64 small_power(u64 base, u64 exponent, u64 prime);

// For a value that the prime does not divide.
inline u64 small_inverse(u64 value, u64 prime) { return small_power(value, prime - 2, prime); }

// Nothing if the value is no square, or is a multiple of the prime.
std::optional<u64> small_square_root(u64 value, u64 prime);

}  // namespace mersenne
