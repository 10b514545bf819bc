// The checksum of a buffer, for the receipt.
#ifndef MERSENNE_KERNELS_SQUARING_CHECKSUM_H
#define MERSENNE_KERNELS_SQUARING_CHECKSUM_H

#include "kernels/squaring/receipt.h"

// Adds `sign` times the checksum.
KERNEL(CARRY_GROUP, 1)
checksum_words(PassLaunch launch, GLOBAL u32* receipt, GLOBAL const u32* RESTRICT words, u32 count,
               u32 sign) {
  LOCAL_ARRAY(u32, group_sum, 1);
  if (!is_admitted(launch, seal_word(count, sign))) return;
  if (local_id() == 0) *group_sum = signs_receipt() ? receipt_for(launch) : 0;
  group_barrier();
  u32 sum = 0;
  for (u32 i = global_id(); i < count; i += launch.groups * CARRY_GROUP) sum += checksum_term(words[i], i);
  atomic_add_u32(group_sum, sign * sum);
  group_barrier();
  if (local_id() == 0) atomic_add_u32(receipt, *group_sum);
}

#endif
