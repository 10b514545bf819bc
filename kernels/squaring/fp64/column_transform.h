// A Fourier transform of 8 to 15 points in one thread's registers. `height` is a constant of each kernel, so
// the loops unroll and every index is known.
#ifndef MERSENNE_KERNELS_SQUARING_FP64_COLUMN_TRANSFORM_H
#define MERSENNE_KERNELS_SQUARING_FP64_COLUMN_TRANSFORM_H

#include "kernels/squaring/fp64/complex.h"

// Transforms the `radix` points at start + j * stride, modulo the height, by the definition. Points j and -j
// meet the same cosine and opposite sines, and so do results k and -k: a quarter of the products is enough.
FUNCTION void transform_along(Complex* x, const u32 height, const u32 radix, const u32 start,
                              const CarryConstants* constants) {
  const u32 stride = height / radix;
  const u32 pairs = (radix - 1) / 2;
  Complex sum[MOST_HEIGHT / 2], difference[MOST_HEIGHT / 2];
  UNROLL
  for (u32 j = 1; j <= pairs; ++j) {
    const Complex up = x[(start + j * stride) % height], down = x[(start + (radix - j) * stride) % height];
    sum[j - 1] = plus(up, down);
    difference[j - 1] = minus(up, down);
  }
  const Complex opposite = x[(start + height / 2) % height];
  const Complex even_base = radix % 2 == 0 ? plus(x[start], opposite) : x[start];
  const Complex odd_base = radix % 2 == 0 ? minus(x[start], opposite) : x[start];

  UNROLL
  for (u32 k = 0; k <= radix / 2; ++k) {
    Complex cosines = k % 2 == 0 ? even_base : odd_base;
    Complex sines = complex_of(0, 0);
    UNROLL
    for (u32 j = 1; j <= pairs; ++j) {
      const u32 angle = j * k * stride * stride % height;
      cosines = plus_scaled(cosines, sum[j - 1], constants->root_re[angle]);
      sines = plus_scaled(sines, difference[j - 1], constants->root_im[angle]);
    }
    if (k == 0 || k > pairs) {
      x[(start + k * stride) % height] = cosines;
    } else {
      x[(start + k * stride) % height] = plus(cosines, times_i(sines));
      x[(start + (radix - k) * stride) % height] = minus(cosines, times_i(sines));
    }
  }
}

// A height with two coprime factors is a plain two-dimensional transform, with no twiddles and no reordering
// (Good and Thomas).
FUNCTION void transform_column(Complex* x, const u32 height, const CarryConstants* constants) {
  const u32 small = height == 12 || height == 15 ? 3 : height == 10 || height == 14 ? 2 : 1;
  const u32 large = height / small;
  UNROLL
  for (u32 i = 0; i < small; ++i) transform_along(x, height, large, i * large, constants);
  if (small == 1) return;
  UNROLL
  for (u32 i = 0; i < large; ++i) transform_along(x, height, small, i * small, constants);
}

#endif
