// What the FP64 squaring kernels and their host agree on.
#ifndef MERSENNE_KERNELS_SQUARING_FP64_LAYOUT_H
#define MERSENNE_KERNELS_SQUARING_FP64_LAYOUT_H

#include "kernels/squaring/layout.h"

#ifdef ON_RUSTICL
// With the struct, Mesa 25.0 gives wrong products.
typedef double2 Complex;
#define re x
#define im y
#else
typedef struct __attribute__((aligned(16))) {
  double re;
  double im;
} Complex;
#endif

// Signed digits, each within about half its base of zero.
typedef struct __attribute__((aligned(8))) {
  i32 low;
  i32 high;
} WordPair;

// Of a row's or a column's first word. A row's also undoes the transform's scale, and the doubling of
// kernels/squaring/exact_check.h.
typedef struct {
  double forward;
  double inverse;
  u32 fraction;
  i32 check;
} RealWeight;

// Of the distance from a thread's first word to one of its others. Its fraction is N - room.
typedef struct {
  double forward;
  double inverse;
  u32 room;
  i32 check;
} RealDistance;

#define REAL_WORDS_HELD 32
#define REAL_MESSAGES_FOR(carries) ((carries) + ((carries) + 7) / 8)

typedef struct {
  double multiplier;
  WordBase base;
  u32 fields;  // there is only one, which needs no description
} RealDigitConstants;

// Passed by value, so that a device can keep it among its constants.
typedef struct {
  RealDistance distances[REAL_WORDS_HELD];
  RealDigitConstants digits;
} RealConstants;

#endif
