// Counters of 64 bits are two words, low one first, since OpenCL 1.2 has only 32-bit atomics.
#ifndef MERSENNE_KERNELS_SEARCH_COUNTER_H
#define MERSENNE_KERNELS_SEARCH_COUNTER_H

#include "kernels/dialect.h"

FUNCTION void add_to_counter(GLOBAL u32* counter, u64 value) {
  const u32 old = atomic_add_u32(&counter[0], (u32)value);
  const u32 high = (u32)((value + old) >> 32);
  if (high != 0) atomic_add_u32(&counter[1], high);
}

FUNCTION u64 counter_value(const u32* counter) { return (u64)counter[1] << 32 | counter[0]; }

#endif
