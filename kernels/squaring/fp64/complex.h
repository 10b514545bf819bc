// Complex arithmetic, with each fused multiply-add spelled out.
#ifndef MERSENNE_KERNELS_SQUARING_FP64_COMPLEX_H
#define MERSENNE_KERNELS_SQUARING_FP64_COMPLEX_H

#include "kernels/cooperation.h"
#include "kernels/squaring/fp64/layout.h"

typedef Complex Point;
typedef u32 Field;
typedef u32 Fields;
#define PRIMES 1
#define PRODUCTS_ARE_CHEAP 1

FUNCTION Field field_of(const Fields* fields, u32 prime) { return *fields + prime; }

FUNCTION Complex complex_of(double re, double im) {
  Complex z;
  z.re = re;
  z.im = im;
  return z;
}

FUNCTION Complex plus(Complex a, Complex b) { return complex_of(a.re + b.re, a.im + b.im); }
FUNCTION Complex minus(Complex a, Complex b) { return complex_of(a.re - b.re, a.im - b.im); }
FUNCTION Complex conjugate(Complex a) { return complex_of(a.re, -a.im); }
FUNCTION Complex times_minus_i(Complex a) { return complex_of(a.im, -a.re); }

FUNCTION Complex times(Complex a, Complex b) {
  return complex_of(fma(a.re, b.re, -(a.im * b.im)), fma(a.re, b.im, a.im * b.re));
}

// sum + a * b
FUNCTION Complex plus_product(Complex sum, Complex a, Complex b) {
  return complex_of(fma(a.re, b.re, fma(-a.im, b.im, sum.re)), fma(a.re, b.im, fma(a.im, b.re, sum.im)));
}

// sum + a * factor
FUNCTION Complex plus_scaled(Complex sum, Complex a, double factor) {
  return complex_of(fma(a.re, factor, sum.re), fma(a.im, factor, sum.im));
}

// A root of unity from two small tables. The second holds roots near 1, less that 1, and so adds next to no
// error of its own.
FUNCTION Complex nudged(Complex root, Complex offset) { return plus_product(root, root, offset); }

FUNCTION Complex conjugate_if(Complex a, u32 flag) {
  return complex_of(a.re, double_from_words(high_word(a.im) ^ flag << 31, low_word(a.im)));
}

FUNCTION Complex reduced_point(Complex a, Field field) {
  (void)field;
  return a;
}

typedef double Slot;
#define TILE_PARTS 2

FUNCTION Slot part_of(const Complex* x, const u32 n, const u32 part, const u32 plane_size) {
  (void)plane_size;
  return part == 0 ? x[n].re : x[n].im;
}

FUNCTION void set_part(Complex* x, const u32 n, const u32 part, const u32 plane_size, Slot value) {
  (void)plane_size;
  if (part == 0) x[n].re = value;
  if (part == 1) x[n].im = value;
}

#ifdef ON_NVIDIA

FUNCTION Complex load_point(GLOBAL const Complex* at) {
  double re, im;
  asm volatile("ld.global" PAST_THE_CACHE ".v2.f64 {%0, %1}, [%2];" : "=d"(re), "=d"(im) : "l"(at));
  return complex_of(re, im);
}

FUNCTION void store_point(GLOBAL Complex* at, Complex a) {
  asm volatile("st.global" PAST_THE_CACHE ".v2.f64 [%0], {%1, %2};" ::"l"(at), "d"(a.re), "d"(a.im));
}

FUNCTION Complex load_root(GLOBAL const Complex* at) {
  double re, im;
  asm("ld.global.nc.v2.f64 {%0, %1}, [%2];" : "=d"(re), "=d"(im) : "l"(at));
  return complex_of(re, im);
}

#else

FUNCTION Complex load_point(GLOBAL const Complex* at) { return complex_of(at->re, at->im); }
FUNCTION void store_point(GLOBAL Complex* at, Complex a) { *at = a; }
FUNCTION Complex load_root(GLOBAL const Complex* at) { return *at; }

#endif

#endif
