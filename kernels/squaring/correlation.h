// Sums of products of spectra, point by point. Memory limits their speed, so a thread slides a window over
// the values, and each point that it reads serves CORRELATION_SUMS products.
//
// A product in the rows pass mixes the points u and v on the two sides of a place. It is that of the
// polynomials (u + v) / 2 + (u - v) / 2 Y, modulo Y^2 + r for the place's root r. At Y = s and Y = -s, where
// s^2 = -r, it is two plain products. So each of two neighbouring threads sums those at one Y, and they meet
// only at the end.
//
// The arithmetic gives Sum, no_sum(), no_point(), mean_with_one(), blended(), plus_term(), settled() and
// point_of_sum().
#ifndef MERSENNE_KERNELS_SQUARING_CORRELATION_H
#define MERSENNE_KERNELS_SQUARING_CORRELATION_H

#include "kernels/cooperation.h"
#include "kernels/squaring/receipt.h"
#include "kernels/squaring/spectrum_layout.h"

// A thread's place in the first spectrum of its part, and the other side of that.
typedef struct {
  GLOBAL Point* own;
  GLOBAL const Point* other;
  u32 pitch_bits;
  Point share;  // (1 + s) / 2
} Place;

// It reads a spectrum that is not wanted too, so that no branch keeps the reads from overlapping.
FUNCTION Point value_at(Place place, u32 spectrum, bool wanted, Field field) {
  const u32 at = spectrum << place.pitch_bits;
  const Point value = blended(place.own[at], place.other[at], place.share, field);
  return wanted ? value : no_point();
}

FUNCTION Point next_value(Place place, Correlation asked, u32* next, Field field) {
  const Point value = value_at(place, asked.values + min(*next, asked.count - 1), *next < asked.count, field);
  *next = *next + 1 == asked.period ? 0 : *next + 1;
  return value;
}

FUNCTION void correlate_place(Sum* sums, Place place, Correlation asked, Field field) {
  Point window[CORRELATION_SUMS];
  u32 next = asked.start;
  UNROLL_FULLY
  for (u32 t = 0; t < CORRELATION_SUMS; ++t) {
    sums[t] = no_sum();
    if (t + 1 < CORRELATION_SUMS) window[t] = next_value(place, asked, &next, field);
  }
  NO_UNROLL
  for (u32 first = 0; first < asked.terms; first += CORRELATION_SUMS) {
    UNROLL_FULLY
    for (u32 s = 0; s < CORRELATION_SUMS; ++s) {
      window[(s + CORRELATION_SUMS - 1) % CORRELATION_SUMS] = next_value(place, asked, &next, field);
      const u32 i = min(first + s, asked.terms - 1);
      const Point coefficient = value_at(
          place, asked.coefficients + max(i, asked.centre) - min(i, asked.centre), i == first + s, field);
      UNROLL_FULLY
      for (u32 t = 0; t < CORRELATION_SUMS; ++t)
        sums[t] = plus_term(sums[t], window[(s + t) % CORRELATION_SUMS], coefficient);
    }
    UNROLL_FULLY
    for (u32 t = 0; t < CORRELATION_SUMS; ++t) sums[t] = settled(sums[t], field);
  }
}

// The table has s and 1 / s in two factors: one for each prime and place of a side, and then one for each
// part. The sums are left conjugated, as the way back starts.
KERNEL_OF_SIZE(CORRELATION_GROUP, 4)
correlate_spectra(PassLaunch launch, GLOBAL Receipt* receipts, GLOBAL Point* spectra,
                  GLOBAL const Point* RESTRICT table, SpectrumSlice slice, Correlation asked,
                  const Fields fields) {
  LOCAL_ARRAY(Point, results, CORRELATION_SUMS * CORRELATION_GROUP);
  const bool runs = is_admitted(launch, seal_of_slice(slice, seal_of_correlation(asked, 0)));
  MAY_RETURN_UNLESS(runs);
  const u32 side_size = 1U << (slice.part_size_bits - 1);
  const bool works = runs && global_id() >> slice.part_size_bits < slice.parts;
  const u32 own_part = works ? global_id() >> slice.part_size_bits : 0;
  const u32 part = slice.first_part + own_part, prime = works ? part / slice.parts_of_prime : 0;
  const u32 in_side = global_id() / 2 & (side_size - 1), side = global_id() % 2;
  const Field field = field_of(&fields, prime);
  GLOBAL const Point* of_place = table + (works ? 2 * (prime * side_size + in_side) : 0);
  GLOBAL const Point* of_part = table + (works ? 2 * (PRIMES * side_size + part) : 0);
  GLOBAL Point* first = spectra + ((own_part * slice.rows << slice.part_size_bits) + in_side);
  const Place place = {first + side * side_size, first + (1 - side) * side_size, slice.part_size_bits,
                       mean_with_one(turned(of_place[0], of_part[0], field), field)};
  if (works) {
    Sum sums[CORRELATION_SUMS];
    correlate_place(sums, place, asked, field);
    UNROLL_FULLY
    for (u32 t = 0; t < CORRELATION_SUMS; ++t)
      results[t * CORRELATION_GROUP + local_id()] = point_of_sum(sums[t], field);
  }
  group_barrier();
  const Point share = mean_with_one(turned(of_place[1], of_part[1], field), field);
  for (u32 t = 0; works && t < CORRELATION_SUMS; ++t) {
    LOCAL const Point* row = results + t * CORRELATION_GROUP;
    place.own[(slice.rows - CORRELATION_SUMS + t) << place.pitch_bits] =
        conjugate(reduced_point(blended(row[local_id()], row[local_id() ^ 1], share, field), field));
  }
  if (runs) sign_receipt(launch, receipts);
}

#endif
