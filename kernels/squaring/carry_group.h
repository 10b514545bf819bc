// How a group of the carry pass works together. A thread takes a column.
#ifndef MERSENNE_KERNELS_SQUARING_CARRY_GROUP_H
#define MERSENNE_KERNELS_SQUARING_CARRY_GROUP_H

#include "kernels/squaring/layout.h"

// Modulo the width. The group's first threads only recompute the carries of the group before.
FUNCTION u32 carry_column() {
  return group_id() * (CARRY_GROUP - CARRY_OVERLAP) + local_id() - CARRY_OVERLAP;
}
FUNCTION bool owns_carry_column(u32 width) { return local_id() >= CARRY_OVERLAP && carry_column() < width; }

// The first thread calls this, ahead of a barrier.
FUNCTION void clear_report(LOCAL u32* of_group) { of_group[0] = of_group[1] = 0; }

// A register's `balance` follows its checksum: what is loaded from it comes off, and what is stored goes on.
// So a bit that rots while the words rest shows when the host next reads them.
FUNCTION void report(GLOBAL u32* roundoff, u32 roundoff_bit, GLOBAL u32* balance, u32 change,
                     LOCAL u32* of_group) {
  atomic_or_u32(&of_group[0], roundoff_bit);
  if (change != 0) atomic_add_u32(&of_group[1], change);
  group_barrier();
  if (local_id() == 0) atomic_or_u32(roundoff, of_group[0]);
  if (local_id() == 0 && of_group[1] != 0) atomic_add_u32(balance, of_group[1]);
}

#endif
