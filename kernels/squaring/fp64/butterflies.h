// The small Fourier transforms and the twiddles of FP64. Constant factors ride on fused additions where they
// can.
#ifndef MERSENNE_KERNELS_SQUARING_FP64_BUTTERFLIES_H
#define MERSENNE_KERNELS_SQUARING_FP64_BUTTERFLIES_H

#include "kernels/squaring/fp64/complex.h"

#define COSINE_OF_8 0.70710678118654752440
#define COSINE_OF_16 0.92387953251128675613
#define TANGENT_OF_16 0.41421356237309504880
#define LARGEST_ODD_RADIX 13

// Of x[0], g x[step], h x[2 step] and g r x[3 step]. A factor of 1 or -1 costs nothing.
FUNCTION void scaled_butterfly_4(Complex* x, const u32 step, const double g, const double h, const double r) {
  const Complex even = plus_scaled(x[0], x[2 * step], h), odd = plus_scaled(x[0], x[2 * step], -h);
  const Complex u = plus_scaled(x[step], x[3 * step], r),
                v = times_minus_i(plus_scaled(x[step], x[3 * step], -r));
  x[0] = plus_scaled(even, u, g);
  x[step] = plus_scaled(odd, v, g);
  x[2 * step] = plus_scaled(even, u, -g);
  x[3 * step] = plus_scaled(odd, v, -g);
}

FUNCTION void butterfly_4(Complex* x, const u32 step) { scaled_butterfly_4(x, step, 1, 1, 1); }

// a (1 - i tangent): a root of unity, but for its cosine.
FUNCTION Complex rotated(Complex a, const double tangent) {
  return plus_scaled(a, times_minus_i(a), tangent);
}

FUNCTION void butterfly_8(Complex* x) {
  butterfly_4(x, 2);
  butterfly_4(x + 1, 2);
  const Complex even[4] = {x[0], x[2], x[4], x[6]};
  const Complex odd[4] = {x[1], rotated(x[3], 1), times_minus_i(x[5]), times_minus_i(rotated(x[7], 1))};
  UNROLL_FULLY
  for (u32 i = 0; i < 4; ++i) {
    x[i] = plus_scaled(even[i], odd[i], i % 2 == 0 ? 1 : COSINE_OF_8);
    x[i + 4] = plus_scaled(even[i], odd[i], i % 2 == 0 ? -1 : -COSINE_OF_8);
  }
}

FUNCTION void butterfly_16(Complex* x) {
  UNROLL_FULLY
  for (u32 i = 0; i < 4; ++i) butterfly_4(x + i, 4);
  Complex y[16] = {x[0],
                   x[1],
                   x[2],
                   x[3],
                   x[4],
                   rotated(x[5], TANGENT_OF_16),
                   rotated(x[6], 1),
                   times_minus_i(rotated(x[7], -TANGENT_OF_16)),
                   x[8],
                   rotated(x[9], 1),
                   times_minus_i(x[10]),
                   times_minus_i(rotated(x[11], 1)),
                   x[12],
                   times_minus_i(rotated(x[13], -TANGENT_OF_16)),
                   times_minus_i(rotated(x[14], 1)),
                   rotated(x[15], TANGENT_OF_16)};
  butterfly_4(y, 1);
  scaled_butterfly_4(y + 4, 1, COSINE_OF_16, COSINE_OF_8, 1);
  scaled_butterfly_4(y + 8, 1, COSINE_OF_8, 1, 1);
  scaled_butterfly_4(y + 12, 1, COSINE_OF_16, COSINE_OF_8, -1);
  UNROLL_FULLY
  for (u32 i = 0; i < 16; ++i) x[i] = y[i % 4 * 4 + i / 4];
}

// The cosine and the sine of j / radix of a turn, for j up to half the radix.
FUNCTION Complex upper_angle(const u32 j, const u32 radix) {
  if (radix == 3 && j == 1) return complex_of(-0.50000000000000000000, 0.86602540378443864676);
  if (radix == 5 && j == 1) return complex_of(0.30901699437494742410, 0.95105651629515357212);
  if (radix == 5 && j == 2) return complex_of(-0.80901699437494742410, 0.58778525229247312917);
  if (radix == 7 && j == 1) return complex_of(0.62348980185873353053, 0.78183148246802980871);
  if (radix == 7 && j == 2) return complex_of(-0.22252093395631440429, 0.97492791218182360702);
  if (radix == 7 && j == 3) return complex_of(-0.90096886790241912624, 0.43388373911755812048);
  if (radix == 9 && j == 1) return complex_of(0.76604444311897803520, 0.64278760968653932632);
  if (radix == 9 && j == 2) return complex_of(0.17364817766693034885, 0.98480775301220805937);
  if (radix == 9 && j == 3) return complex_of(-0.50000000000000000000, 0.86602540378443864676);
  if (radix == 9 && j == 4) return complex_of(-0.93969262078590838405, 0.34202014332566873304);
  if (radix == 11 && j == 1) return complex_of(0.84125353283118116886, 0.54064081745559758211);
  if (radix == 11 && j == 2) return complex_of(0.41541501300188642553, 0.90963199535451837141);
  if (radix == 11 && j == 3) return complex_of(-0.14231483827328514044, 0.98982144188093273238);
  if (radix == 11 && j == 4) return complex_of(-0.65486073394528506406, 0.75574957435425828377);
  if (radix == 11 && j == 5) return complex_of(-0.95949297361449738989, 0.28173255684142969771);
  if (radix == 13 && j == 1) return complex_of(0.88545602565320989590, 0.46472317204376854566);
  if (radix == 13 && j == 2) return complex_of(0.56806474673115580251, 0.82298386589365639458);
  if (radix == 13 && j == 3) return complex_of(0.12053668025532305335, 0.99270887409805399280);
  if (radix == 13 && j == 4) return complex_of(-0.35460488704253562597, 0.93501624268541482344);
  if (radix == 13 && j == 5) return complex_of(-0.74851074817110109863, 0.66312265824079520238);
  if (radix == 13 && j == 6) return complex_of(-0.97094181742605202716, 0.23931566428755776715);
  return complex_of(1, 0);
}

FUNCTION Complex angle(const u32 j, const u32 radix) {
  return 2 * (j % radix) < radix ? upper_angle(j % radix, radix)
                                 : conjugate(upper_angle(radix - j % radix, radix));
}

// Outputs k and -k share a sum of cosines and a sum of sines. The first sine is taken out of the latter.
FUNCTION void odd_butterfly(Complex* x, const u32 radix) {
  Complex sums[LARGEST_ODD_RADIX / 2 + 1], differences[LARGEST_ODD_RADIX / 2 + 1];
  const Complex first = x[0];
  UNROLL_FULLY
  for (u32 j = 1; 2 * j < radix; ++j) {
    sums[j] = plus(x[j], x[radix - j]);
    differences[j] = times_minus_i(minus(x[j], x[radix - j]));
    x[0] = plus(x[0], sums[j]);
  }
  UNROLL_FULLY
  for (u32 k = 1; 2 * k < radix; ++k) {
    Complex cosines = first, sines = differences[1];
    UNROLL_FULLY
    for (u32 j = 1; 2 * j < radix; ++j) {
      cosines = plus_scaled(cosines, sums[j], angle(j * k, radix).re);
      if (j > 1 && j * k % radix != 0)
        sines = plus_scaled(sines, differences[j], angle(j * k, radix).im / angle(k, radix).im);
    }
    x[k] = plus_scaled(cosines, sines, angle(k, radix).im);
    x[radix - k] = plus_scaled(cosines, sines, -angle(k, radix).im);
  }
}

FUNCTION void small_butterfly(Complex* x, const u32 radix, Field field) {
  (void)field;
  if (radix == 2) {
    const Complex first = x[0];
    x[0] = plus(first, x[1]);
    x[1] = minus(first, x[1]);
  }
  if (radix == 4) butterfly_4(x, 1);
  if (radix == 8) butterfly_8(x);
  if (radix == 16) butterfly_16(x);
  if (radix % 2 == 1) odd_butterfly(x, radix);
}

// From the powers 1, 2, 4 and 8, with at most three products.
FUNCTION Complex power_from(const Complex* powers, const u32 power) {
  const Complex low = power % 4 == 3 ? times(powers[0], powers[1]) : powers[power % 4 / 2];
  if (power < 4) return low;
  const Complex middle = power % 4 == 0 ? powers[2] : (power & 4) == 0 ? low : times(low, powers[2]);
  if (power < 8) return middle;
  return power == 8 ? powers[3] : times(middle, powers[3]);
}

// In the order in which each power is made from the one before.
FUNCTION void twiddle(Complex* x, const u32 radix, const u32 count, const Complex* powers,
                      const bool all_powers, const u32 terms, Field field) {
  (void)terms;
  (void)field;
  UNROLL_FULLY
  for (u32 n = 1; n < 16; ++n) {
    const u32 i = all_powers ? n : n % 4 * 4 + n / 4;
    if (i >= radix) continue;
    const Complex power = all_powers ? powers[i - 1] : power_from(powers, i);
    UNROLL_FULLY
    for (u32 k = 0; k < count; ++k) x[k * radix + i] = times(x[k * radix + i], power);
  }
}

#endif
