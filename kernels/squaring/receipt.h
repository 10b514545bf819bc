// How a squaring kernel shows that it ran, with which arguments, and what it saw. Each launch fills in a
// receipt of its own in a table that the host has zeroed, and reads back from time to time.
#ifndef MERSENNE_KERNELS_SQUARING_RECEIPT_H
#define MERSENNE_KERNELS_SQUARING_RECEIPT_H

#include "kernels/seal.h"

// Groups add a sum of the exact check in two parts, its low 16 bits and the rest, so that neither overflows.
typedef struct {
  u32 signature;
  u32 tickets;  // drawn by the groups of a columns pass
  u32 roundoff;
  u32 digit_sum[2];
  u32 carry_sum[2];
  u32 carry_is_lost;  // only in the table's first receipt, so that later launches need not wait either
} Receipt;

typedef struct {
  u32 groups;
  u32 receipt;
  u32 stamp;
  u32 seal;
} PassLaunch;

// `arguments` is the seal of those that addresses, loops and the choice of the work depend on.
FUNCTION u32 seal_of_pass(PassLaunch launch, u32 arguments) {
  return seal_word(seal_word(seal_word(arguments, launch.groups), launch.receipt), launch.stamp);
}

FUNCTION u32 signature_of(PassLaunch launch) { return scrambled(launch.seal); }

// Whether this group may run. Every thread asks that first.
FUNCTION bool is_admitted(PassLaunch launch, u32 arguments) {
  return launch.seal == seal_of_pass(launch, arguments) && group_count() == launch.groups;
}

FUNCTION void sign_receipt(PassLaunch launch, GLOBAL Receipt* receipts) {
  if (global_id() == 0) receipts[launch.receipt].signature = signature_of(launch);
}

#endif
