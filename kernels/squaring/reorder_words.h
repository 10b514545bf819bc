// Turns a register's words into the order of the residue's bits, or back (WordOrder, in
// kernels/squaring/layout.h). Word comes first.
#ifndef MERSENNE_KERNELS_SQUARING_REORDER_WORDS_H
#define MERSENNE_KERNELS_SQUARING_REORDER_WORDS_H

#include "kernels/squaring/layout.h"
#include "kernels/squaring/receipt.h"

// A thread takes a point where it is written. `to` is not `from`.
KERNEL_OF_SIZE(WORDS_GROUP, 1)
reorder_words(PassLaunch launch, GLOBAL Receipt* receipts, GLOBAL Word* RESTRICT to,
              GLOBAL const Word* RESTRICT from, WordOrder order, u32 to_register) {
  if (!is_admitted(launch, seal_of_order(order, to_register)) || global_id() >= order.height * order.width)
    return;
  const u32 own = global_id();
  const u32 source =
      to_register != 0
          ? row_at(order, own % order.height) * order.width + quotient_of(own, order.height)
          : own % order.width * order.height + place_of_row(order, quotient_of(own, order.width));
  to[2 * own] = from[2 * source];
  to[2 * own + 1] = from[2 * source + 1];
  sign_receipt(launch, receipts);
}

#endif
