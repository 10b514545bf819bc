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
#define LARGEST_TILE_GROUP 512

// A group of the carry pass recomputes the columns to its left, and so needs no other group's carries. One
// such column would do; two keep its accesses aligned to 32 bytes.
#define CARRY_GROUP 128
#define CARRY_OVERLAP 2

// The carry pass makes the roots and weights of column c from entries c / FINE_COLUMNS and c % FINE_COLUMNS.
#define FINE_COLUMNS 128

// Bit i of the round-off mask: some word was between i and i + 1 of these steps from an integer.
#define ROUNDOFF_STEPS_PER_UNIT 64

// Where the carry pass puts the row of this frequency: beside its mirror, so that the passes that follow,
// running in alternate directions, start on what is still in the cache.
FUNCTION u32 row_of_frequency(u32 frequency, u32 height) {
  if (frequency == 0) return 0;
  return 2 * frequency <= height ? 2 * frequency - 1 : 2 * (height - frequency);
}

#endif
