// The small Fourier transforms and the twiddles of the integer transform. A butterfly of radix r makes parts
// of at most r times those that it gets. A radix above 8 is only ever a column's first step. On the way
// forward its parts are at most 0.54 m. On the way back they would pass a word only if all ten were above 0.8
// m, where even one is rarer than the overflow that kernels/squaring/integer/field.h describes.
#ifndef MERSENNE_KERNELS_SQUARING_INTEGER_BUTTERFLIES_H
#define MERSENNE_KERNELS_SQUARING_INTEGER_BUTTERFLIES_H

#include "kernels/squaring/integer/field.h"

FUNCTION void butterfly_4(Point* x) {
  const Point even = plus(x[0], x[2]), odd = minus(x[0], x[2]);
  const Point u = plus(x[1], x[3]), v = times_minus_i(minus(x[1], x[3]));
  x[0] = plus(even, u);
  x[1] = plus(odd, v);
  x[2] = minus(even, u);
  x[3] = minus(odd, v);
}

FUNCTION void butterfly_8(Point* x, Field field) {
  Point even[4], odd[4];
  UNROLL_FULLY
  for (u32 i = 0; i < 4; ++i) {
    even[i] = plus(x[i], x[i + 4]);
    odd[i] = minus(x[i], x[i + 4]);
  }
  const Point s = plus(odd[0], times_minus_i(odd[2])), t = minus(odd[0], times_minus_i(odd[2]));
  const Point u = times_eighth_root(plus(odd[1], times_minus_i(odd[3])), field);
  const Point v = times_minus_i(times_eighth_root(minus(odd[1], times_minus_i(odd[3])), field));
  butterfly_4(even);
  UNROLL_FULLY
  for (u32 i = 0; i < 4; ++i) x[2 * i] = even[i];
  x[1] = plus(s, u);
  x[3] = plus(t, v);
  x[5] = minus(s, u);
  x[7] = minus(t, v);
}

FUNCTION WidePoint plus_scaled(WidePoint sum, Point a, i32 factor) {
  sum.re = mad_wide_i32(a.re, factor, sum.re);
  sum.im = mad_wide_i32(a.im, factor, sum.im);
  return sum;
}

// Outputs k and -k share a sum of cosines and a sum of sines, each reduced once.
FUNCTION void odd_butterfly(Point* x, const u32 radix, Field field) {
  Point sums[ODD_ANGLES + 1], differences[ODD_ANGLES + 1];
  const Point first = x[0];
  UNROLL_FULLY
  for (u32 j = 1; 2 * j < radix; ++j) {
    sums[j] = plus(x[j], x[radix - j]);
    differences[j] = times_minus_i(minus(x[j], x[radix - j]));
    x[0] = plus(x[0], sums[j]);
  }
  UNROLL_FULLY
  for (u32 k = 1; 2 * k < radix; ++k) {
    WidePoint cosines = {0, 0}, sines = {0, 0};
    Point shared = first;
    UNROLL_FULLY
    for (u32 j = 1; 2 * j < radix; ++j) {
      const u32 turns = j * k % radix, upper = min(turns, radix - turns);
      if (turns == 0) {
        shared = plus(shared, sums[j]);
      } else {
        cosines = plus_scaled(cosines, sums[j], field.cosines[upper - 1]);
        sines = plus_scaled(sines, differences[j],
                            turns == upper ? field.sines[upper - 1] : -field.sines[upper - 1]);
      }
    }
    shared = plus(shared, narrowed(cosines, field));
    x[k] = plus(shared, narrowed(sines, field));
    x[radix - k] = minus(shared, narrowed(sines, field));
  }
}

FUNCTION void small_butterfly(Point* x, const u32 radix, Field field) {
  if (radix == 2) {
    const Point first = x[0];
    x[0] = plus(first, x[1]);
    x[1] = minus(first, x[1]);
  }
  if (radix == 4) butterfly_4(x);
  if (radix == 8) butterfly_8(x, field);
  if (radix % 2 == 1) odd_butterfly(x, radix, field);
}

// A sum of more than 8 terms takes four products.
FUNCTION void twiddle(Point* x, const u32 radix, const u32 count, const Point* powers, const bool all_powers,
                      const u32 terms, Field field) {
  (void)all_powers;
  const WidePoint zero = {0, 0};
  UNROLL_FULLY
  for (u32 n = 0; n < radix * count; ++n) {
    const u32 i = n / count;
    Point* point = x + (n % count * radix + i);
    if (i == 0) {
      *point = reduced_point(*point, field);
    } else if (terms > 8) {
      *point = narrowed(plus_wide_product(zero, *point, powers[i - 1]), field);
    } else {
      *point = times(*point, powers[i - 1], field);
    }
  }
}

#endif
