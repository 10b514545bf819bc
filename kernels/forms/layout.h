// What the host and the kernel of the search through forms pass to each other.
//
// A launch searches the same tiles of many regions, and one group sieves and tests one tile. All that it
// reads is one run of words: offsets, row primes, bases, regions and tiles, in that order.
#ifndef MERSENNE_KERNELS_FORMS_LAYOUT_H
#define MERSENNE_KERNELS_FORMS_LAYOUT_H

#include "kernels/forms/ring.h"
#include "kernels/search/layout.h"

#define FORM_GROUPS_PER_UNIT 4
#define FORM_ROW_MULTIPLE 96  // of a tile's height: a lane takes three rows at a time
#define FORM_MOST_SIDE 2048   // of a tile
#define FORM_INERT_PRIMES 3
#define FORM_TINY_LATTICES 16  // struck a word at a time
// The first lattices are the inert primes' columns, then their rows, then the tiny ones.
#define FORM_FIRST_TINY (2 * FORM_INERT_PRIMES)
#define FORM_FIRST_BY_ROWS (FORM_FIRST_TINY + FORM_TINY_LATTICES)
#define FORM_MOST_ROW_PRIMES 384
#define FORM_FIXED_LOCAL_BYTES \
  (4 * (SEARCH_GROUP_SIZE + FORM_MOST_ROW_PRIMES) + 128)  // beside the tile, at most

// Counted from the point (x, y), a prime l strikes where i = c + rho j modulo l. c / l is the fractional part
// of (a x + b y) / 2^64, so there is no division.
typedef struct __attribute__((aligned(16))) {
  u64 a;
  u64 b;
} LatticeOffset;

// For a prime that strikes row by row.
typedef struct __attribute__((aligned(16))) {
  u32 prime;
  u32 rho;      // as a fraction of the prime
  u32 pattern;  // its multiples below 32
  u32 retreat;  // 32 modulo the prime
} RowPrime;

// Of determinant +l.
typedef struct __attribute__((aligned(8))) {
  short ui;
  short uj;
  short vi;
  short vj;
} LatticeBasis;

typedef struct {
  Ladder ladder;
  RingBounds ring;
  u64 q_low;  // the candidate at m_low
  u32 q_high;
  u32 width;
  u32 height;
  u32 row_end;      // lattices before this one strike by rows,
  u32 walk_end;     // before this one by walking,
  u32 lattice_end;  // and the others by rounding
  u32 regions;
  u32 tiles;
  u32 first_word;
  u32 words;
  u32 counters;  // which of them it adds to
  u32 match_mask;
  u32 match_capacity;
  u32 copies_tile;  // whether its one group copies its sieve out
  u32 seal;
} FormLaunch;

// The pairs of words are those of kernels/search/counter.h.
typedef struct {
  u32 tile_sum[2];
  u32 cells[2];
  u32 tested[2];
  u32 checksum;  // of the words that were read
  // These two count for all launches, in the first counters.
  u32 match_count;
  u32 match_seal;
} FormCounters;

FUNCTION u32 seal_of_form_launch(FormLaunch launch) {
  u32 seal =
      seal_word(seal_word(seal_long(1, launch.ladder.doublings), launch.ladder.steps), launch.ladder.start);
  seal = seal_word(seal_long(seal_long(seal, launch.ring.m_low), launch.ring.m_high), launch.ring.exponent);
  seal = seal_word(seal_word(seal, launch.ring.coarse_low), launch.ring.coarse_high);
  seal = seal_word(seal_long(seal, launch.q_low), launch.q_high);
  seal = seal_word(seal_word(seal_word(seal, launch.ring.d), launch.ring.x_step), launch.ring.y_step);
  seal = seal_word(seal_word(seal_word(seal_word(seal, launch.width), launch.height), launch.row_end),
                   launch.walk_end);
  seal = seal_word(seal_word(seal_word(seal, launch.lattice_end), launch.regions), launch.tiles);
  seal = seal_word(seal_word(seal_word(seal, launch.first_word), launch.words), launch.counters);
  return seal_word(seal_word(seal_word(seal, launch.match_mask), launch.match_capacity), launch.copies_tile);
}

#endif
