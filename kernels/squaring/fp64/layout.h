// What the FP64 squaring kernels and their host agree on.
#ifndef MERSENNE_KERNELS_SQUARING_FP64_LAYOUT_H
#define MERSENNE_KERNELS_SQUARING_FP64_LAYOUT_H

#include "kernels/seal.h"
#include "kernels/squaring/layout.h"

#define FP64_TILE_GROUP 256

typedef struct __attribute__((aligned(16))) {
  double re;
  double im;
} Complex;

// Signed digits, each within about half its base of zero.
typedef struct __attribute__((aligned(8))) {
  i32 low;
  i32 high;
} WordPair;

// Word j has the weight 2^(f / N), for the fraction f = -pj mod N, and a bit more than the others if f is
// below p mod N.
typedef struct {
  double forward;
  double inverse;
  u64 fraction;
} Weight;

// Passed by value, so that a device can keep it among its constants.
typedef struct {
  double root_re[MOST_HEIGHT];  // of unity, of order `height`
  double root_im[MOST_HEIGHT];
  Weight row_weights[MOST_HEIGHT];  // of each row's first word; the inverses also undo the transform's scale
  u32 width;
  u32 words;
  u32 short_word_bits;
  u32 long_words;  // p mod N
} CarryConstants;

// What the carry pass does to a square: it multiplies every word, and subtracts from one point's low word.
typedef struct {
  double multiplier;
  double subtrahend;  // a power of two below the point's base, or 0
  u32 row;
  u32 column;
} CarryStep;

// One of the two lines that a group of the product pass takes: those of the frequencies k and -k.
typedef struct {
  Complex root_offset;  // its lowest frequency's root of unity, less 1
  u64 start;
  u64 mirror_sum;  // places i and j of the tile hold k and -k if i + j is this, modulo the tile's size
} ProductLine;

// For the staggered pass. A band is a row and its mirror; the first band is row 0 alone.
typedef struct {
  u32 stride;
  u32 lines;  // in a strided tile
  u32 product_lines;
  u32 row_tiles;
  u32 height;
  u32 round;  // of these launches so far
} Stagger;
#define STAGGER_COUNTERS (2 * (MOST_HEIGHT / 2 + 1))

FUNCTION u32 seal_of_stagger(Stagger stagger) {
  return seal_word(
      seal_word(seal_word(seal_word(seal_word(stagger.stride, stagger.lines), stagger.product_lines),
                          stagger.row_tiles),
                stagger.height),
      stagger.round);
}

FUNCTION u32 checksum_of_pair(WordPair pair, u32 point) {
  return checksum_term((u32)pair.low, 2 * point) + checksum_term((u32)pair.high, 2 * point + 1);
}

FUNCTION u32 seal_double(u32 seal, double value) {
  return seal_word(seal_word(seal, high_word(value)), low_word(value));
}

// All the other arguments of a carry pass. The first group adds this, so that it never holds up the end.
FUNCTION u32 seal_of_carry(CarryStep step, const CarryConstants* constants) {
  u32 seal = seal_word(seal_word(seal_double(seal_double(1, step.multiplier), step.subtrahend), step.row),
                       step.column);
  seal = seal_word(seal_word(seal_word(seal, constants->words), constants->short_word_bits),
                   constants->long_words);
  UNROLL for (u32 row = 0; row < MOST_HEIGHT; ++row) {
    u32 of_row = seal_double(seal_double(0, constants->root_re[row]), constants->root_im[row]);
    of_row = seal_double(seal_double(of_row, constants->row_weights[row].forward),
                         constants->row_weights[row].inverse);
    seal = seal_word(seal, seal_long(of_row, constants->row_weights[row].fraction));
  }
  return seal;
}

#endif
