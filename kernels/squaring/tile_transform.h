// Fourier transforms of a power-of-two length inside one group, in Stockham's self-sorting form.
//
// A tile interleaves `lines` transforms: its place e holds point e / lines of line e % lines. Before and
// after, thread t has the places t + i * group_size() in registers. Local memory serves only to swap points
// between the radix-8 stages. Sizes are run-time values, so that one small kernel serves every length.
#ifndef MERSENNE_KERNELS_SQUARING_TILE_TRANSFORM_H
#define MERSENNE_KERNELS_SQUARING_TILE_TRANSFORM_H

#include "kernels/squaring/complex.h"

FUNCTION u32 log2_of_power(u32 power) { return 31 - leading_zeros_u32(power); }

// Where a place lies in local memory, so that eight neighbouring threads never share a bank. It is linear
// over XOR: the share of a thread and that of a register can be worked out apart.
FUNCTION u32 swizzled(u32 place) { return place ^ ((place >> 3) & 7); }

// Puts x[i] at first + i * step, where the two terms have no bit in common.
FUNCTION void publish(const Complex* x, LOCAL Complex* tile, u32 first, u32 step) {
  group_barrier();
  UNROLL
  for (u32 i = 0; i < TILE_RADIX; ++i) tile[swizzled(first) ^ swizzled(i * step)] = x[i];
  group_barrier();
}

// One transform of 8 points, two of 4 or four of 2, interleaved. Each is the start of the next larger.
FUNCTION void butterflies(Complex* x, u32 radix) {
  UNROLL
  for (u32 i = 0; i < 4; ++i) {
    const Complex first = x[i];
    x[i] = plus(first, x[i + 4]);
    x[i + 4] = minus(first, x[i + 4]);
  }
  if (radix == 2) return;
  UNROLL
  for (u32 i = 0; i < 2; ++i) {
    const Complex a = x[i], b = x[i + 2], c = x[i + 4], d = times_i(x[i + 6]);
    x[i] = plus(a, b);
    x[i + 2] = minus(c, d);
    x[i + 4] = minus(a, b);
    x[i + 6] = plus(c, d);
  }
  if (radix == 4) return;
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

// For each power of two n, stage_roots[(k - 1) * LARGEST_TILE_GROUP + n + j] is root jk of order 8n.
FUNCTION void transform_tile(Complex* x, u32 lines, GLOBAL const Complex* stage_roots, LOCAL Complex* tile) {
  u32 stride = lines;
  NO_UNROLL
  for (; stride < group_size(); stride *= TILE_RADIX) {
    butterflies(x, TILE_RADIX);
    GLOBAL const Complex* roots = stage_roots + ((group_size() + local_id()) >> log2_of_power(stride));
    UNROLL
    for (u32 k = 1; k < TILE_RADIX; ++k) x[k] = times(x[k], roots[(k - 1) * LARGEST_TILE_GROUP]);

    const u32 low = local_id() & (stride - 1);
    publish(x, tile, low + TILE_RADIX * (local_id() - low), stride);
    UNROLL
    for (u32 i = 0; i < TILE_RADIX; ++i) x[i] = tile[swizzled(local_id()) ^ swizzled(i * group_size())];
  }
  butterflies(x, TILE_RADIX * group_size() >> log2_of_power(stride));
}

#endif
