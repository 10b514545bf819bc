// Splits a divisor of M_p into primes.
#pragma once

#include <gmpxx.h>

#include <stop_token>
#include <vector>

#include "core/math/pm1_odds.h"

namespace mersenne {

// Each ascends, and neither holds M_p itself.
struct Divisors {
  std::vector<mpz_class> primes;
  std::vector<mpz_class> unsplit;
};

// By P-1 with a gcd at each prime, which parts the factors that these bounds find together, and then by a
// short run of Pollard's rho. Throws Interrupted.
Divisors split_divisor(u64 exponent, const mpz_class& divisor, const Pm1Bounds& bounds,
                       const std::stop_token& stop);

}  // namespace mersenne
