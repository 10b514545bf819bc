// Sums of products of spectra, point by point. Memory limits their speed, so a thread slides a window over
// the values, and each point that it reads serves CORRELATION_SUMS products.
//
// As in the product pass, a product is z z' + mix d d', where d(k) = z(k) - conj z(-k). The arithmetic comes
// first: Sum, no_sum(), no_point(), minus_conjugate(), mixed(), plus_term(), settled() and
// conjugate_of_sum().
#ifndef MERSENNE_KERNELS_SQUARING_CORRELATION_H
#define MERSENNE_KERNELS_SQUARING_CORRELATION_H

#include "kernels/squaring/spectrum_layout.h"

FUNCTION u32 start_of_row(SpectrumSlice slice, u32 tile, u32 row) {
  return (tile * slice.rows + row) << slice.tile_bits;
}

// Neighbouring threads take a place and its usual mirror, so that both are fetched once.
FUNCTION u32 place_of_thread(SpectrumSlice slice) {
  const u32 last = (1U << slice.tile_bits) - 1;
  const u32 pair = (global_id() & last) / 2;
  return global_id() % 2 == 0 ? pair : last - pair;
}

// It reads a row that is not wanted too, so that no branch keeps the reads from overlapping.
FUNCTION void load_mirrored(Point* z, Point* d, GLOBAL const Point* row, u32 place, u32 mirror, bool wanted) {
  *z = row[place];
  *d = minus_conjugate(*z, row[mirror]);
  if (!wanted) *z = *d = no_point();
}

// Leaves the sums conjugated, as the way back starts.
FUNCTION void correlate_place(GLOBAL Point* tile, SpectrumSlice slice, Correlation asked, u32 place,
                              u32 mirror_sum, Point mix, Field field) {
  const u32 mirror = (mirror_sum - place) & ((1U << slice.tile_bits) - 1);
  Point z[CORRELATION_SUMS], d[CORRELATION_SUMS];
  Sum sums[CORRELATION_SUMS];
  u32 next = asked.start;
  UNROLL
  for (u32 t = 0; t < CORRELATION_SUMS; ++t) {
    sums[t] = no_sum();
    if (t + 1 == CORRELATION_SUMS) break;
    load_mirrored(z + t, d + t, tile + start_of_row(slice, 0, asked.values + min(next, asked.count - 1)),
                  place, mirror, next < asked.count);
    next = next + 1 == asked.period ? 0 : next + 1;
  }

  NO_UNROLL
  for (u32 first = 0; first < asked.terms; first += CORRELATION_SUMS) {
    UNROLL
    for (u32 s = 0; s < CORRELATION_SUMS; ++s) {
      const u32 newest = (s + CORRELATION_SUMS - 1) % CORRELATION_SUMS;
      load_mirrored(z + newest, d + newest,
                    tile + start_of_row(slice, 0, asked.values + min(next, asked.count - 1)), place, mirror,
                    next < asked.count);
      next = next + 1 == asked.period ? 0 : next + 1;

      const u32 i = min(first + s, asked.terms - 1);
      const u32 row = asked.coefficients + max(i, asked.centre) - min(i, asked.centre);
      Point own_z, own_d;
      load_mirrored(&own_z, &own_d, tile + start_of_row(slice, 0, row), place, mirror, i == first + s);
      own_d = mixed(own_d, mix, field);
      UNROLL
      for (u32 t = 0; t < CORRELATION_SUMS; ++t) {
        const u32 value = (s + t) % CORRELATION_SUMS;
        sums[t] = plus_term(sums[t], z[value], own_z, d[value], own_d);
      }
    }
    UNROLL
    for (u32 t = 0; t < CORRELATION_SUMS; ++t) sums[t] = settled(sums[t], field);
  }

  UNROLL
  for (u32 t = 0; t < CORRELATION_SUMS; ++t)
    tile[start_of_row(slice, 0, slice.rows - CORRELATION_SUMS + t) + place] =
        conjugate_of_sum(sums[t], field);
}

#endif
