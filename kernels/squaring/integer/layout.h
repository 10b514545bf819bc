// What the integer squaring kernels and their host agree on.
//
// The transform runs modulo two or three primes m = k 2^23 - 1 below 2^28, each in a plane of its own. As -1
// is no square there, the Gaussian integers modulo m are a field, with roots of unity of order 2^24 and an
// N-th root of 2. So the complex transform carries over whole, with two words to a point. Tables hold
// Montgomery forms, x 2^32, of at most m / 2 in size.
#ifndef MERSENNE_KERNELS_SQUARING_INTEGER_LAYOUT_H
#define MERSENNE_KERNELS_SQUARING_INTEGER_LAYOUT_H

#include "kernels/seal.h"
#include "kernels/squaring/layout.h"

#define MOST_PRIMES 3
#define INTEGER_HEIGHT 8
// Where a digit of three primes is cut in two. It has at least so many bits.
#define DIGIT_CUT 20

#ifdef ON_RUSTICL
// Mesa 25.0 gives wrong products with the struct, and right ones with a vector of the same layout.
typedef int2 Gaussian;
#define re x
#define im y
#else
typedef struct __attribute__((aligned(8))) {
  i32 re;
  i32 im;
} Gaussian;
#endif

typedef struct __attribute__((aligned(16))) {
  i64 low;
  i64 high;
} LongWordPair;

typedef struct __attribute__((aligned(16))) {
  i32 prime;
  i32 reciprocal;  // 2^44 / prime
  i32 root_half;
  i32 quarter;
} PrimeField;

// For a column, or for a multiple of FINE_COLUMNS columns, modulo one prime.
typedef struct __attribute__((aligned(16))) {
  Gaussian root;
  i32 weight;  // of the first word
  i32 inverse_weight;
} ColumnFactors;

// For the words of a row's first point, modulo one prime.
typedef struct {
  i32 forward;      // half of the weight
  i32 forward_cut;  // that times 2^DIGIT_CUT
  i32 inverse;      // it also undoes the transform's scale, and divides by the primes before
} RowFactors;

// Passed by value, so that a device can keep it among its constants.
typedef struct {
  PrimeField fields[MOST_PRIMES];
  RowFactors rows[MOST_PRIMES][2 * INTEGER_HEIGHT];
  u32 row_fractions[2 * INTEGER_HEIGHT];
  i32 garner[3];    // -1 / m0 modulo m1; -1 / (m0 m1) and -1 / m1 modulo m2
  i32 product_low;  // m0 m1 is product_low + product_high 2^28
  i32 product_high;
  u32 width;
  u32 short_word_bits;
  u32 long_words;  // p mod N
  // A root of order 2^24 has the norm -1, and conjugating inverts it only up to its sign. Then this is 1.
  u32 odd_columns_flip;
} IntegerConstants;

// What the carry pass does to a square: it multiplies every word, and subtracts from one.
typedef struct {
  i64 subtrahend;
  i32 multiplier;
  u32 column;
  u32 word;  // of the column: twice the row, and 1 more for the high one
  u32 unused;
} IntegerStep;

// As ProductLine, in kernels/squaring/fp64/layout.h.
typedef struct __attribute__((aligned(16))) {
  Gaussian root;
  u32 start;
  u32 mirror_sum;
} IntegerLine;

FUNCTION u32 checksum_of_long_pair(LongWordPair pair, u32 point) {
  return checksum_term((u32)pair.low, 4 * point) + checksum_term((u32)(pair.low >> 32), 4 * point + 1) +
         checksum_term((u32)pair.high, 4 * point + 2) + checksum_term((u32)(pair.high >> 32), 4 * point + 3);
}

FUNCTION u32 seal_three(u32 seal, i32 a, i32 b, i32 c) {
  return seal_word(seal_word(seal_word(seal, (u32)a), (u32)b), (u32)c);
}

// All the arguments of a carry pass that no address depends on.
FUNCTION u32 seal_of_integer_carry(IntegerStep step, const IntegerConstants* constants) {
  u32 seal = seal_three(seal_long(step.unused, (u64)step.subtrahend), step.multiplier, (i32)step.column,
                        (i32)step.word);
  seal = seal_three(seal, constants->garner[0], constants->garner[1], constants->garner[2]);
  seal = seal_three(seal, constants->product_low, constants->product_high, (i32)constants->odd_columns_flip);
  seal = seal_word(seal_word(seal, constants->short_word_bits), constants->long_words);
  UNROLL for (u32 n = 0; n < MOST_PRIMES; ++n) {
    const PrimeField field = constants->fields[n];
    seal = seal_three(seal_word(seal, (u32)field.prime), field.reciprocal, field.root_half, field.quarter);
  }
  UNROLL for (u32 word = 0; word < 2 * INTEGER_HEIGHT; ++word) {
    u32 of_word = constants->row_fractions[word];
    UNROLL for (u32 n = 0; n < MOST_PRIMES; ++n) {
      const RowFactors row = constants->rows[n][word];
      of_word = seal_three(of_word, row.forward, row.forward_cut, row.inverse);
    }
    seal = seal_word(seal, of_word);
  }
  return seal;
}

#endif
