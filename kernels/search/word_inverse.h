#ifndef MERSENNE_KERNELS_SEARCH_WORD_INVERSE_H
#define MERSENNE_KERNELS_SEARCH_WORD_INVERSE_H

#include "kernels/dialect.h"

// -1 / odd modulo 2^32. The first guess has 5 right bits, and each of Newton's steps doubles them.
FUNCTION u32 negated_word_inverse(u32 odd) {
  u32 inverse = (3 * odd) ^ 2;
  UNROLL for (u32 i = 0; i < 3; ++i) inverse *= 2 - odd * inverse;
  return 0 - inverse;
}

#endif
