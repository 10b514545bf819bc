// Gaussian integers modulo a prime m < 2^28, as signed words that are reduced only when they must be.
//
// A word holds 8m. A point that is reduced, or has just been multiplied by a table's entry, has parts of at
// most m, and nearly always of little over m / 2. So the three levels of sums in a butterfly of 8 need no
// reduction, and the twiddles that follow do it for free.
#ifndef MERSENNE_KERNELS_SQUARING_INTEGER_FIELD_H
#define MERSENNE_KERNELS_SQUARING_INTEGER_FIELD_H

#include "kernels/cooperation.h"
#include "kernels/squaring/integer/layout.h"

typedef Gaussian Point;
typedef PrimeField Field;
typedef PrimeFields Fields;
#define PRIMES TRANSFORM_PRIMES
#define PRODUCTS_ARE_CHEAP 0

// An index that is no constant would move the fields out of the constants.
FUNCTION Field field_of(const Fields* fields, u32 prime) {
  Field field = fields->of_prime[0];
  if (prime == 1) field = fields->of_prime[1];
  if (prime == 2) field = fields->of_prime[2];
  return field;
}

FUNCTION i64 wide(i32 a, i32 b) { return mad_wide_i32(a, b, 0); }

// t / 2^32, of at most |t| / 2^32 + m / 2 in size.
FUNCTION i32 montgomery(i64 t, Field field) {
  return (i32)(mad_wide_i32((i32)((u32)t * (u32)field.inverse), field.minus_prime, t) >> 32);
}

// At most 0.51 m in size, for |x| <= 8m.
FUNCTION i32 reduced(i32 x, Field field) {
  return (i32)mad_u32((u32)(((x >> 16) * field.reciprocal + (1 << 23)) >> 24), (u32)field.minus_prime,
                      (u32)x);
}

FUNCTION i32 scaled(i32 x, i32 factor, Field field) { return montgomery(wide(x, factor), field); }

// By Shoup's method, which takes one wide product less. At most 0.75 m in size.
FUNCTION i32 times_root_half(i32 x, Field field) {
  const u32 quotient = (u32)(mad_wide_i32(x, field.root_half_quotient, (i64)1 << 31) >> 32);
  return (i32)((u32)x * (u32)field.root_half + quotient * (u32)field.minus_prime);
}

FUNCTION Point point_of(i32 re, i32 im) {
  Point z;
  z.re = re;
  z.im = im;
#ifdef ON_OCLGRIND
  // It splits the store of a vector that was put together from parts, and finds a part of that uninitialised.
  z = max(z, z);
#endif
  return z;
}

FUNCTION Point plus(Point a, Point b) { return point_of(a.re + b.re, a.im + b.im); }
FUNCTION Point minus(Point a, Point b) { return point_of(a.re - b.re, a.im - b.im); }
FUNCTION Point conjugate(Point a) { return point_of(a.re, -a.im); }
FUNCTION Point conjugate_if(Point a, u32 flag) { return point_of(a.re, flag != 0 ? -a.im : a.im); }
FUNCTION Point times_minus_i(Point a) { return point_of(a.im, -a.re); }

FUNCTION Point reduced_point(Point a, Field field) {
  return point_of(reduced(a.re, field), reduced(a.im, field));
}

FUNCTION Point times_eighth_root(Point a, Field field) {
  return point_of(times_root_half(a.re + a.im, field), times_root_half(a.im - a.re, field));
}

#ifdef ON_RUSTICL
typedef long2 WidePoint;  // with the struct, Mesa 25.0 gives wrong sums
#else
typedef struct {
  i64 re;
  i64 im;
} WidePoint;
#endif

FUNCTION WidePoint plus_wide_product(WidePoint sum, Point a, Point b) {
  sum.re = mad_wide_i32(a.re, b.re, mad_wide_i32(a.im, -b.im, sum.re));
  sum.im = mad_wide_i32(a.re, b.im, mad_wide_i32(a.im, b.re, sum.im));
  return sum;
}

// With three products, for which the sum of a's parts must fit a word. After a butterfly of 8 that is a sum
// of 16 terms, evenly spread up to little over m / 2. With random words it passes 8m less than once in 10^19
// times. Then the word that the primes give is wild, which raises the alarm or fails a check.
FUNCTION WidePoint wide_product(Point a, Point b) {
  const i32 sum = (i32)((u32)a.re + (u32)a.im);
#ifdef ON_NVIDIA
  // With an addend that two share, the assembler makes one instruction of each only in this spelling.
  i64 re, im;
  asm("{ .reg .s64 t, u, v; mul.wide.s32 t, %2, %3; mul.wide.s32 u, %4, %5; mul.wide.s32 v, %6, %7;"
      "  add.s64 %0, u, t; add.s64 %1, v, t; }"
      : "=l"(re), "=l"(im)
      : "r"(sum), "r"(b.re), "r"(a.im), "r"(-b.re - b.im), "r"(a.re), "r"(b.im - b.re));
#else
  const i64 both = wide(sum, b.re);
  const i64 re = mad_wide_i32(a.im, -b.re - b.im, both), im = mad_wide_i32(a.re, b.im - b.re, both);
#endif
  const WidePoint product = {re, im};
  return product;
}

FUNCTION Point narrowed(WidePoint a, Field field) {
  return point_of(montgomery(a.re, field), montgomery(a.im, field));
}

// With parts of 8m and of m / 2, that is 8m^2 / 2^32 + m / 2 < m.
FUNCTION Point times(Point a, Point b, Field field) { return narrowed(wide_product(a, b), field); }

typedef Gaussian Slot;

FUNCTION Slot part_of(const Point* x, const u32 n, const u32 part, const u32 plane_size) {
  return x[part * plane_size + n];
}

FUNCTION void set_part(Point* x, const u32 n, const u32 part, const u32 plane_size, Slot value) {
  x[part * plane_size + n] = value;
}

#ifdef ON_NVIDIA

FUNCTION Point load_point(GLOBAL const Point* at) {
  i32 re, im;
  asm volatile("ld.global" PAST_THE_CACHE ".v2.s32 {%0, %1}, [%2];" : "=r"(re), "=r"(im) : "l"(at));
  return point_of(re, im);
}

FUNCTION void store_point(GLOBAL Point* at, Point a) {
  asm volatile("st.global" PAST_THE_CACHE ".v2.s32 [%0], {%1, %2};" ::"l"(at), "r"(a.re), "r"(a.im));
}

FUNCTION Point load_root(GLOBAL const Point* at) {
  i32 re, im;
  asm("ld.global.nc.v2.s32 {%0, %1}, [%2];" : "=r"(re), "=r"(im) : "l"(at));
  return point_of(re, im);
}

#else

FUNCTION Point load_point(GLOBAL const Point* at) { return point_of(at->re, at->im); }
FUNCTION void store_point(GLOBAL Point* at, Point a) { *at = a; }
FUNCTION Point load_root(GLOBAL const Point* at) { return *at; }

#endif

#endif
