// What the FP64 kernels share. Adding a rounder to x, for |x| < 2^51 units, rounds x to a whole number of
// units and leaves that number, modulo 2^32, in the low word of the sum.
#ifndef MERSENNE_KERNELS_SEARCH_FP64_H
#define MERSENNE_KERNELS_SEARCH_FP64_H

#include "kernels/dialect.h"

#define ROUNDER(unit) (0x1.8p52 * (unit))

FUNCTION double two_to_the(u32 exponent) { return double_from_words((1023 + exponent) << 20, 0); }

// value * 2^scale, for value < 2^52: one addition, where a conversion would take a slower pipe.
FUNCTION double scaled_double(u64 value, u32 scale) {
  return double_from_words(((1075 + scale) << 20) + (u32)(value >> 32), (u32)value) - two_to_the(52 + scale);
}

#endif
