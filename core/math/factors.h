// Decides with GMP what a number is to M_p = 2^p - 1. Nothing is called a factor without passing through
// here.
#pragma once

#include <gmpxx.h>

#include <optional>
#include <string_view>

#include "core/base/uint256.h"

namespace mersenne {

enum class DivisorKind {
  NoDivisor,  // also 0 and 1
  Itself,     // M_p
  Composite,  // a proper divisor, but not prime
  Factor,     // a prime below M_p that divides it
};

// For any exponent, prime or not. The two below are faster.
DivisorKind classify_divisor(u64 exponent, const UInt256& q);

// For a q > 1 of any size. Nothing for a proper divisor of over 10,000 bits, whose test would take too long.
std::optional<DivisorKind> classify_long_divisor(u64 exponent, const mpz_class& q);

// Completes "<q> ...", as in "does not divide M_p".
std::string_view describe(DivisorKind kind);

// 1 < q < M_p, and q divides M_p. For any exponent.
bool is_proper_divisor(u64 exponent, const UInt256& q);

// A prime below M_p that divides it. The exponent must be prime.
bool is_factor(u64 prime_exponent, const UInt256& q);

// The same, for a q that is known to divide M_p.
bool divisor_is_factor(u64 prime_exponent, const UInt256& q);

// Baillie-PSW, which is exact below 2^64 and has no known exception above.
bool is_prime_by_gmp(const UInt256& n);

}  // namespace mersenne
