// The part of a butterfly that only adds. Point, plus(), minus() and times_i() come first.
#ifndef MERSENNE_KERNELS_SQUARING_TWO_LEVELS_H
#define MERSENNE_KERNELS_SQUARING_TWO_LEVELS_H

// Gives whether the third level is still to come.
FUNCTION bool first_two_levels(Point* x, u32 radix) {
  UNROLL
  for (u32 i = 0; i < 4; ++i) {
    const Point first = x[i];
    x[i] = plus(first, x[i + 4]);
    x[i + 4] = minus(first, x[i + 4]);
  }
  if (radix == 2) return false;
  UNROLL
  for (u32 i = 0; i < 2; ++i) {
    const Point a = x[i], b = x[i + 2], c = x[i + 4], d = times_i(x[i + 6]);
    x[i] = plus(a, b);
    x[i + 2] = minus(c, d);
    x[i + 4] = minus(a, b);
    x[i + 6] = plus(c, d);
  }
  return radix != 4;
}

#endif
