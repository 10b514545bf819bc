// Where the points of a pair of rows lie (kernels/squaring/layout.h). Point and PRIMES come first.
#ifndef MERSENNE_KERNELS_SQUARING_PAIR_LAYOUT_H
#define MERSENNE_KERNELS_SQUARING_PAIR_LAYOUT_H

#include "kernels/squaring/layout.h"

#define CELL_POINTS (CELL_BYTES / (u32)sizeof(Point))
#define CELL_COLUMNS (CELL_POINTS / 2)

FUNCTION u32 pair_pitch(u32 width) { return 2 * width + SPARE_CELLS * CELL_POINTS; }

FUNCTION u32 place_in_pair(u32 column, u32 side) {
  return column / CELL_COLUMNS * CELL_POINTS + side * CELL_COLUMNS + column % CELL_COLUMNS;
}

// The pairs of all primes follow each other.
FUNCTION u32 prime_of_part(RowsPlace place, u32 part) {
  return PRIMES == 1 ? 0 : (u32)(part >= place.parts) + (u32)(part >= 2 * place.parts);
}

FUNCTION u32 start_of_part(RowsPlace place, u32 part) {
  const u32 in_pair = part & ((1U << place.part_bits) - 1);
  return (part >> place.part_bits) * pair_pitch(place.width) + in_pair * (2 * place.width >> place.part_bits);
}

// Where a place of a part is found between the columns pass and the rows pass.
FUNCTION u32 on_way_forward(RowsPlace place, u32 part, u32 at) {
  const bool is_first_cell = at < CELL_POINTS && (part & ((1U << place.part_bits) - 1)) == 0;
  return is_first_cell ? at + 2 * place.width : at;
}

#endif
