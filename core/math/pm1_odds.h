// The chance that P-1 finds a factor. Bit level b holds one with the chance 1 / b, and its k is as smooth as
// any number.
#pragma once

#include "core/base/integers.h"

namespace mersenne {

struct Pm1Bounds {
  u64 b1 = 0;
  u64 b2 = 0;  // b1, for stage 1 alone

  friend bool operator==(const Pm1Bounds&, const Pm1Bounds&) = default;
};

// The share of numbers x that have no prime factor above x^(1 / u).
double dickman_rho(double u);

// Where there is no factor below 2^bits.
double pm1_chance(u64 exponent, double bits, const Pm1Bounds& bounds);

}  // namespace mersenne
