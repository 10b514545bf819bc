// The strong probable-prime test, to sets of bases that no composite below their limit passes.
#ifndef MERSENNE_KERNELS_NUMBERS_PRIMALITY_H
#define MERSENNE_KERNELS_NUMBERS_PRIMALITY_H

#include "kernels/numbers/modular.h"

// `power` is the base raised to the odd part of n - 1.
FUNCTION bool passes_strong_test(u64 power, u32 twos, OddModulus modulus) {
  if (power == modulus.one) return true;
  for (; twos > 1 && power != modulus.n - modulus.one; --twos) power = modular_product(power, power, modulus);
  return power == modulus.n - modulus.one;
}

// The bases after 2: Jaeschke's below 4759123141, else Sinclair's, which reach 2^64. Each is below every n
// that it is used on. 0 ends a set.
FUNCTION u32 strong_test_base(u64 n, u32 index) {
  if (n < 4759123141UL) return index == 0 ? 7 : index == 1 ? 61 : 0;
  const u32 bases[7] = {325, 9375, 28178, 450775, 9780504, 1795265022, 0};
  return bases[index];
}

FUNCTION bool is_prime_u64(u64 n) {
  if (n < 64) return (0x28208A20A08A28ACUL >> n & 1) != 0;  // bit i is set for each prime i
  if (n % 2 == 0 || n % 3 == 0 || n % 5 == 0 || n % 7 == 0 || n % 11 == 0 || n % 13 == 0) return false;
  const OddModulus modulus = odd_modulus(n);
  const u32 twos = twos_in(n - 1);
  const u64 odd_part = n >> twos;
  if (!passes_strong_test(modular_power_of_two(odd_part, modulus), twos, modulus)) return false;

  const u64 r_squared = modular_power_of_two(64, modulus);
  NO_UNROLL
  for (u32 index = 0; strong_test_base(n, index) != 0; ++index) {
    const u64 base = modular_product(strong_test_base(n, index), r_squared, modulus);
    if (!passes_strong_test(modular_power(base, odd_part, modulus), twos, modulus)) return false;
  }
  return true;
}

#endif
