// A candidate q, or a step between candidates, modulo 2^96.
#ifndef MERSENNE_KERNELS_SEARCH_CANDIDATE_H
#define MERSENNE_KERNELS_SEARCH_CANDIDATE_H

#include "kernels/dialect.h"

typedef struct {
  u64 high;  // bits 32 to 95
  u32 low;
} Candidate;

FUNCTION Candidate make_candidate(u64 low64, u32 high32) {
  Candidate q = {(u64)high32 << 32 | low64 >> 32, (u32)low64};
  return q;
}

FUNCTION Candidate candidate_product(u64 a, u64 b) { return make_candidate(a * b, (u32)mul_hi_u64(a, b)); }

// base + index * step
FUNCTION Candidate advance_candidate(Candidate base, Candidate step, u32 index) {
  const u64 low = (u64)index * step.low + base.low;
  Candidate q = {base.high + index * step.high + (low >> 32), (u32)low};
  return q;
}

#endif
