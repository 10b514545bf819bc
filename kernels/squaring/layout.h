// What the squaring kernels and their host agree on.
//
// A residue is N weighted words, two to a complex point. The N / 2 points form `height` rows (8 to 15) of
// `width` points (a power of two), in the order of the words. docs/proving.md describes the passes.
#ifndef MERSENNE_KERNELS_SQUARING_LAYOUT_H
#define MERSENNE_KERNELS_SQUARING_LAYOUT_H

#include "kernels/dialect.h"

#define LEAST_HEIGHT 8
#define MOST_HEIGHT 15

// A thread of the inner passes holds this many points. A group's points are a tile.
#define TILE_RADIX 8
#define LARGEST_TILE_GROUP 256

// A group of the carry pass recomputes the columns to its left, and so needs no other group's carries. One
// such column would do; two keep its accesses aligned to 32 bytes.
#define CARRY_GROUP 128
#define CARRY_OVERLAP 2

// The carry pass makes the roots and weights of column c from entries c / FINE_COLUMNS and c % FINE_COLUMNS.
#define FINE_COLUMNS 128

// Bit i of the round-off mask: some word was between i and i + 1 of these steps from an integer.
#define ROUNDOFF_STEPS_PER_UNIT 64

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

// Where the carry pass puts the row of this frequency: beside its mirror, so that the passes that follow,
// running in alternate directions, start on what is still in the cache.
FUNCTION u32 row_of_frequency(u32 frequency, u32 height) {
  if (frequency == 0) return 0;
  return 2 * frequency <= height ? 2 * frequency - 1 : 2 * (height - frequency);
}

#endif
