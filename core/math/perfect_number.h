// By Euclid and Euler, the even perfect numbers are 2^(p-1) * (2^p - 1), where 2^p - 1 is prime.
#pragma once

#include <span>
#include <stop_token>
#include <string>

#include "core/base/integers.h"

namespace mersenne {

// 2^(p-1) * (2^p - 1) in decimal. Throws Interrupted.
std::string perfect_number_digits(u64 exponent, const std::stop_token& stop);

// The exponents of the 52 Mersenne primes known since October 2024, ascending. No verdict rests on them.
std::span<const u64> known_mersenne_exponents();

}  // namespace mersenne
