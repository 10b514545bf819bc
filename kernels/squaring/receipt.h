// How a squaring kernel shows that it ran, and with which arguments. Each launch adds their seal to one
// running sum, the receipt, which the host holds against its own sum. Checksums of uploads, copies and tables
// join it.
#ifndef MERSENNE_KERNELS_SQUARING_RECEIPT_H
#define MERSENNE_KERNELS_SQUARING_RECEIPT_H

#include "kernels/seal.h"
#include "kernels/squaring/layout.h"

// `sizes` is the seal of the arguments that addresses and loops depend on. Every thread checks those first.
typedef struct {
  u32 groups;
  u32 stamp;
  u32 seal;
} PassLaunch;

FUNCTION u32 seal_of_pass(PassLaunch launch, u32 sizes) {
  return seal_word(seal_word(sizes, launch.groups), launch.stamp);
}

FUNCTION u32 receipt_for(PassLaunch launch) { return scrambled(launch.seal); }

// Whether this group may run.
FUNCTION bool is_admitted(PassLaunch launch, u32 sizes) {
  return launch.seal == seal_of_pass(launch, sizes) && group_count() == launch.groups;
}

// The first thread signs, so that it never holds up the end of a launch.
FUNCTION bool signs_receipt() { return global_id() == 0; }

#endif
