// An argument of programs/probes.h, shared with the host.
#ifndef MERSENNE_TESTS_GPU_RUNTIME_AFFINE_H
#define MERSENNE_TESTS_GPU_RUNTIME_AFFINE_H

#include "kernels/dialect.h"

typedef struct {
  u32 addend;
  u64 factor;  // after padding, which every compiler must lay out alike
} Affine;

#endif
