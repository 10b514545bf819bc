// Finds prime factors of 64-bit numbers, one at a time: trial division, then Pollard's rho in Brent's form.
#ifndef MERSENNE_KERNELS_NUMBERS_FACTORING_H
#define MERSENNE_KERNELS_NUMBERS_FACTORING_H

#include "kernels/numbers/primality.h"

enum {
  kTrialDivisorLimit = 64,  // rho is clumsy with tiny factors
  kRhoStepsPerGcd = 64,
  // The limits below only keep faulty hardware from looping for ever. A walk modulo a prime under 2^32
  // closes in about 2^17 steps, and most walks that close split the number.
  kLongestRhoLap = 1 << 22,
  kMostRhoWalks = 64
};

FUNCTION u64 rho_step(u64 x, u64 increment, OddModulus modulus) {
  return modular_sum(modular_product(x, x, modulus), increment, modulus);
}

FUNCTION u64 distance_between(u64 a, u64 b) { return a > b ? a - b : b - a; }

// A divisor of n, which is 1 or n if this walk fails.
FUNCTION u64 rho_divisor(u64 increment, OddModulus modulus) {
  u64 hare = 2;
  for (u32 lap = kRhoStepsPerGcd; lap <= kLongestRhoLap; lap *= 2) {
    const u64 tortoise = hare;
    for (u32 steps = 0; steps < lap; steps += kRhoStepsPerGcd) {
      u64 replay = hare;
      u64 product = 1;
      NO_UNROLL
      for (u32 i = 0; i < kRhoStepsPerGcd; ++i) {
        hare = rho_step(hare, increment, modulus);
        product = modular_product(product, distance_between(hare, tortoise), modulus);
      }
      u64 divisor = gcd_with_odd(product, modulus.n);
      if (divisor == 1) continue;
      if (divisor != modulus.n) return divisor;
      // All factors came within one batch: go through it again, step by step.
      divisor = 1;
      for (u32 i = 0; i < kRhoStepsPerGcd && divisor == 1; ++i) {
        replay = rho_step(replay, increment, modulus);
        divisor = gcd_with_odd(distance_between(replay, tortoise), modulus.n);
      }
      return divisor;
    }
  }
  return 1;
}

// Some prime factor of n > 1, or 0 if the limits above were met.
FUNCTION u64 some_prime_factor(u64 n) {
  if (n % 2 == 0) return 2;
  for (u32 divisor = 3; divisor < kTrialDivisorLimit; divisor += 2) {
    if (n % divisor == 0) return divisor;
  }
  for (u32 walk = 1; !is_prime_u64(n); ++walk) {
    if (walk > kMostRhoWalks) return 0;
    const u64 divisor = rho_divisor(walk, odd_modulus(n));
    if (divisor != 1 && divisor != n) n = divisor < n / divisor ? divisor : n / divisor;
  }
  return n;
}

#endif
