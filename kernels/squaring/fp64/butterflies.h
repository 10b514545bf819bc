// The FP64 arithmetic of a tile.
#ifndef MERSENNE_KERNELS_SQUARING_FP64_BUTTERFLIES_H
#define MERSENNE_KERNELS_SQUARING_FP64_BUTTERFLIES_H

#include "kernels/squaring/fp64/complex.h"

typedef Complex Point;
typedef u32 Field;  // there is only one
#define COMPLEX_NUMBERS 0

// Past the unit's own cache, which would not see what other units have stored during the launch.
FUNCTION Complex load_point(GLOBAL const Complex* point) {
#ifdef __CUDA_ARCH__
  const double2 parts = __ldcg((const double2*)point);
  return complex_of(parts.x, parts.y);
#else
  return *point;
#endif
}

// Where a place lies in local memory, so that eight neighbouring threads never share a bank. It is linear
// over XOR: the share of a thread and that of a register can be worked out apart.
FUNCTION u32 swizzled(u32 place) { return place ^ ((place >> 3) & 7); }

#include "kernels/squaring/two_levels.h"

// One transform of 8 points, two of 4 or four of 2, interleaved. Each is the start of the next larger.
FUNCTION void butterflies(Complex* x, u32 radix, Field field) {
  (void)field;
  if (!first_two_levels(x, radix)) return;
  const double root_half = 0.70710678118654752440;
  const Complex even0 = x[0], even1 = x[2], even2 = x[4], even3 = x[6];
  const Complex odd0 = x[1], odd1 = minus(x[3], times_i(x[3]));
  const Complex odd2 = times_i(x[5]), odd3 = plus(x[7], times_i(x[7]));
  x[0] = plus(even0, odd0);
  x[1] = plus_scaled(even1, odd1, root_half);
  x[2] = minus(even2, odd2);
  x[3] = plus_scaled(even3, odd3, -root_half);
  x[4] = minus(even0, odd0);
  x[5] = plus_scaled(even1, odd1, -root_half);
  x[6] = plus(even2, odd2);
  x[7] = plus_scaled(even3, odd3, root_half);
}

FUNCTION void twiddle_stage(Complex* x, GLOBAL const Complex* roots, Field field) {
  (void)field;
  // Loading all seven costs more than four products do, and is hardly more exact.
  const Complex first = roots[0], second = roots[LARGEST_TILE_GROUP], fourth = roots[3 * LARGEST_TILE_GROUP];
  const Complex third = times(first, second);
  x[1] = times(x[1], first);
  x[2] = times(x[2], second);
  x[3] = times(x[3], third);
  x[4] = times(x[4], fourth);
  x[5] = times(x[5], times(first, fourth));
  x[6] = times(x[6], times(second, fourth));
  x[7] = times(x[7], times(third, fourth));
}

#endif
