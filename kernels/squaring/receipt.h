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

FUNCTION u32 seal_double(u32 seal, double value) {
  return seal_word(seal_word(seal, high_word(value)), low_word(value));
}

// All the other arguments of a carry pass. The first group adds this, so that it never holds up the end.
FUNCTION u32 seal_of_carry(CarryStep step, const CarryConstants* constants) {
  u32 seal = seal_word(seal_word(seal_double(seal_double(1, step.multiplier), step.subtrahend), step.row),
                       step.column);
  seal = seal_word(seal_word(seal_word(seal, constants->words), constants->short_word_bits),
                   constants->long_words);
  UNROLL for (u32 row = 0; row < MOST_HEIGHT; ++row) {
    u32 of_row = seal_double(seal_double(0, constants->root_re[row]), constants->root_im[row]);
    of_row = seal_double(seal_double(of_row, constants->row_weights[row].forward),
                         constants->row_weights[row].inverse);
    seal = seal_word(seal, seal_long(of_row, constants->row_weights[row].fraction));
  }
  return seal;
}

FUNCTION u32 receipt_for(PassLaunch launch) { return scrambled(launch.seal); }

// Whether this group may run.
FUNCTION bool is_admitted(PassLaunch launch, u32 sizes) {
  return launch.seal == seal_of_pass(launch, sizes) && group_id() < launch.groups;
}

// One thread of the last group signs, so a launch with too few groups shows too. It does so last: a branch
// ahead of a pass's loads costs it 3%.
FUNCTION bool signs_receipt(PassLaunch launch) { return group_id() == launch.groups - 1 && local_id() == 0; }

#endif
