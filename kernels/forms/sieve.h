// A group sieves one tile in local memory: a set bit is a cell struck. Words lie column by column, so that
// lanes in neighbouring rows never share a bank. Leaving out a strike is harmless; a wrong one loses factors.
// Whatever the tables hold, every loop ends, and no strike falls outside the tile.
#ifndef MERSENNE_KERNELS_FORMS_SIEVE_H
#define MERSENNE_KERNELS_FORMS_SIEVE_H

#include "kernels/forms/layout.h"
#include "kernels/forms/strikes.h"

#define FORM_LATTICES_A_PASS 8   // what the registers hold
#define FORM_ROUNDINGS_A_PASS 4  // loads in flight
// 2^-12: more than the error of a row's fraction, and at most 1 / 2l for a prime below the width.
#define FORM_NUDGE (1U << 20)

typedef struct {
  Region region;
  Cell corner;
  u32 address;
  GLOBAL const LatticeOffset* offsets;
  GLOBAL const RowPrime* row_primes;
  GLOBAL const LatticeBasis* bases;
} Tile;

FUNCTION u32 fraction_at(LatticeOffset offset, i64 x, i64 y) {
  return (u32)((offset.a * (u64)x + offset.b * (u64)y) >> 32);
}

FUNCTION u32 bits_from(i32 first) { return shift_left_clamped(~0U, (u32)max(first, 0)); }
FUNCTION u32 bits_of(Columns columns, i32 first) {
  return bits_from(columns.first - first) & ~bits_from(columns.end - first);
}

FUNCTION void strike_cell(LOCAL u32* struck, FormLaunch launch, u32 row_address, u32 i, bool wanted) {
  set_bits_at(struck, row_address + i / 32 * (4 * launch.height), 1U << i % 32, wanted);
}

// Gives the strikes in one word, and moves `bit` on to the next.
FUNCTION u32 next_strikes(RowPrime prime, u32* bit) {
  const u32 strikes = shift_left_clamped(prime.pattern, *bit);
  *bit = min(*bit - prime.retreat, *bit - prime.retreat + prime.prime);
  return strikes;
}

// Strikes the row's cells outside the ring, and those where an inert prime divides both x and y. Gives the
// number of cells in the ring.
FUNCTION u32 lay_ring(LOCAL u32* struck, FormLaunch launch, Tile tile, LOCAL const u32* fractions, u32 row) {
  const Columns outer = outer_columns(launch.ring, tile.region, tile.corner.j + (i32)row);
  const Columns hole = hole_columns(launch.ring, tile.region, tile.corner.j + (i32)row);
  RowPrime primes[FORM_INERT_PRIMES];
  u32 bit[FORM_INERT_PRIMES];
  UNROLL for (u32 n = 0; n < FORM_INERT_PRIMES; ++n) {
    primes[n] = tile.row_primes[n];
    bit[n] = mul_hi_u32(fractions[n], primes[n].prime);
    const u32 of_row = fractions[FORM_INERT_PRIMES + n] + row * tile.row_primes[FORM_INERT_PRIMES + n].rho;
    if (mul_hi_u32(of_row, primes[n].prime) != 0) primes[n].pattern = 0;
  }
  u32 cells = 0;
  NO_UNROLL for (u32 word = 0; word < launch.width / 32; ++word) {
    const i32 first = tile.corner.i + 32 * (i32)word;
    const u32 in_ring = bits_of(outer, first) & ~bits_of(hole, first);
    u32 strikes = ~in_ring;
    UNROLL for (u32 n = 0; n < FORM_INERT_PRIMES; ++n) strikes |= next_strikes(primes[n], &bit[n]);
    struck[word * launch.height + row] = strikes;
    cells += count_ones_u32(in_ring);
  }
  return cells;
}

FUNCTION void lay_tiny_lattices(LOCAL u32* struck, FormLaunch launch, Tile tile, LOCAL const u32* fractions,
                                u32 row) {
  NO_UNROLL for (u32 first = FORM_FIRST_TINY; first < FORM_FIRST_BY_ROWS; first += FORM_LATTICES_A_PASS) {
    RowPrime primes[FORM_LATTICES_A_PASS];
    u32 bit[FORM_LATTICES_A_PASS];
    UNROLL for (u32 n = 0; n < FORM_LATTICES_A_PASS; ++n) {
      primes[n] = tile.row_primes[first + n];
      bit[n] = mul_hi_u32(fractions[first + n] + row * primes[n].rho, primes[n].prime);
    }
    NO_UNROLL for (u32 word = row; word < launch.width / 32 * launch.height; word += launch.height) {
      u32 strikes = struck[word];
      UNROLL for (u32 n = 0; n < FORM_LATTICES_A_PASS; ++n) strikes |= next_strikes(primes[n], &bit[n]);
      struck[word] = strikes;
    }
  }
}

// SEARCH_LANES threads take a prime below the width through all rows.
FUNCTION void strike_by_rows(LOCAL u32* struck, FormLaunch launch, Tile tile, LOCAL const u32* fractions) {
  for (u32 n = FORM_FIRST_BY_ROWS + local_id() / SEARCH_LANES; n < launch.row_end;
       n += SEARCH_GROUP_SIZE / SEARCH_LANES) {
    const u32 prime = tile.row_primes[n].prime | 1;
    const u32 rho = tile.row_primes[n].rho;
    NO_UNROLL for (u32 row = local_id() % SEARCH_LANES; row < launch.height; row += FORM_ROW_MULTIPLE) {
      const u32 address = tile.address + 4 * row;
      u32 i[3];
      UNROLL for (u32 k = 0; k < 3; ++k) i[k] =
          mul_hi_u32(fractions[n] + (row + SEARCH_LANES * k) * rho, prime);
      NO_UNROLL for (u32 done = prime; done <= launch.width; done += prime) {
        UNROLL for (u32 k = 0; k < 3; ++k) {
          strike_cell(struck, launch, address + 4 * SEARCH_LANES * k, i[k], true);
          i[k] += prime;
        }
      }
      UNROLL for (u32 k = 0; k < 3; ++k)
          strike_cell(struck, launch, address + 4 * SEARCH_LANES * k, i[k], i[k] < launch.width);
    }
  }
}

// Whether each step of a walk with this basis goes up, and stays between the tile's sides.
FUNCTION bool walks_within(LatticeBasis basis, i32 width) {
  return max((i32)basis.ui, -basis.vi) < width && basis.ui - basis.vi >= width &&
         min((i32)basis.uj, (i32)basis.vj) > 0;
}

// Franke and Kleinjung's walk up the tile, from a point of the lattice just below the middle of its base.
FUNCTION void strike_by_walking(LOCAL u32* struck, FormLaunch launch, Tile tile) {
  const i32 width = (i32)launch.width;
  const i32 end = (i32)(tile.address + 4 * launch.height);
  const i64 x = x_at(launch.ring, tile.region, tile.corner.i + width / 2);
  const i64 y = y_at(launch.ring, tile.region, tile.corner.j);
  u32 n = launch.row_end + local_id();
  LatticeBasis next_basis = tile.bases[min(n, launch.walk_end - 1)];
  LatticeOffset next_offset = tile.offsets[min(n, launch.walk_end - 1)];
  NO_UNROLL while (n - local_id() % SEARCH_LANES < launch.walk_end) {
    rejoin_lanes();
    const LatticeBasis basis = next_basis;
    const bool walks = n < launch.walk_end && walks_within(basis, width);
    const u32 fraction = fraction_at(next_offset, x, y);
    n += SEARCH_GROUP_SIZE;
    next_basis = tile.bases[min(n, launch.walk_end - 1)];
    next_offset = tile.offsets[min(n, launch.walk_end - 1)];

    const i32 s = (i32)(fraction * (u32)basis.vj >> 16) - 65536;
    const i32 t = (i32)(-fraction * (u32)basis.uj >> 16) - 65536;
    WalkPoint at = {((s * basis.ui + t * basis.vi + 32768) >> 16) + width / 2,
                    (i32)tile.address + 4 * ((s * basis.uj + t * basis.vj + 32768) >> 16)};
    const WalkSteps steps = {{basis.ui, 4 * basis.uj}, {basis.vi, 4 * basis.vj}, -basis.vi, width - basis.ui};
    if (walks) {
      do at = walk_on(at, steps);
      while (at.row < (i32)tile.address);
    } else {
      at.row = end;
    }
    rejoin_lanes();
    NO_UNROLL for (; at.row < end; at = walk_on(at, steps))
        strike_cell(struck, launch, (u32)at.row, (u32)at.i, true);
  }
}

// A prime near the tile's area or above gets one try: the lattice point that rounding finds by the middle.
FUNCTION void strike_by_rounding(LOCAL u32* struck, FormLaunch launch, Tile tile) {
  const i64 x = x_at(launch.ring, tile.region, tile.corner.i + (i32)launch.width / 2);
  const i64 y = y_at(launch.ring, tile.region, tile.corner.j + (i32)launch.height / 2);
  NO_UNROLL for (u32 n = launch.walk_end + local_id();
                 n + (FORM_ROUNDINGS_A_PASS - 1) * SEARCH_GROUP_SIZE < launch.lattice_end;
                 n += FORM_ROUNDINGS_A_PASS * SEARCH_GROUP_SIZE) {
    LatticeBasis bases[FORM_ROUNDINGS_A_PASS];
    LatticeOffset offsets[FORM_ROUNDINGS_A_PASS];
    UNROLL for (u32 k = 0; k < FORM_ROUNDINGS_A_PASS; ++k) {
      bases[k] = tile.bases[n + k * SEARCH_GROUP_SIZE];
      offsets[k] = tile.offsets[n + k * SEARCH_GROUP_SIZE];
    }
    UNROLL for (u32 k = 0; k < FORM_ROUNDINGS_A_PASS; ++k) {
      const LatticeBasis basis = bases[k];
      const u32 fraction = fraction_at(offsets[k], x, y);
      const i32 s = (i32)(fraction * (u32)basis.vj) >> 16;
      const i32 t = (i32)(-fraction * (u32)basis.uj) >> 16;
      const u32 i = (u32)((s * basis.ui + t * basis.vi + (i32)(32768 + (launch.width << 15))) >> 16);
      const u32 j = (u32)((s * basis.uj + t * basis.vj + (i32)(32768 + (launch.height << 15))) >> 16);
      strike_cell(struck, launch, tile.address + 4 * j, i, i < launch.width && j < launch.height);
    }
  }
}

// Every thread of the group calls this. It gives the number of cells in the ring, of this thread's rows.
FUNCTION u32 sieve_tile(LOCAL u32* struck, FormLaunch launch, Tile tile, LOCAL u32* fractions,
                        bool admitted) {
  const i64 x = x_at(launch.ring, tile.region, tile.corner.i);
  const i64 y = y_at(launch.ring, tile.region, tile.corner.j);
  for (u32 n = local_id(); admitted && n < launch.row_end; n += SEARCH_GROUP_SIZE)
    fractions[n] = fraction_at(tile.offsets[n], x, y) + FORM_NUDGE;
  group_barrier();
  u32 cells = 0;
  NO_UNROLL for (u32 row = local_id(); admitted && row < launch.height; row += SEARCH_GROUP_SIZE) {
    cells += lay_ring(struck, launch, tile, fractions, row);
    lay_tiny_lattices(struck, launch, tile, fractions, row);
  }
  group_barrier();
  if (admitted) {
    strike_by_rows(struck, launch, tile, fractions);
    strike_by_walking(struck, launch, tile);
    strike_by_rounding(struck, launch, tile);
  }
  group_barrier();
  return cells;
}

#endif
