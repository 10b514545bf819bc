// The sum or difference of two residues, word by word. Its digits would be twice as large as a square's, and
// so would the next product's round-off: so they are carried at once, by the short carries of the carry pass.
// Digit, Pair and CHECKSUM_OF_PAIR come first.
#ifndef MERSENNE_KERNELS_SQUARING_ADD_WORDS_H
#define MERSENNE_KERNELS_SQUARING_ADD_WORDS_H

#include "kernels/squaring/receipt.h"

// Leaves a balanced digit in this word of the residue, and gives the carry.
FUNCTION Digit carry_out_of(Digit* digit, u32 word, u32 words, u32 short_word_bits, u32 long_words) {
  const u32 fraction = (u32)((u64)(words - long_words) * word % words);
  const u32 bits = short_word_bits + (fraction < long_words);
  const Digit carry = (*digit + ((Digit)1 << (bits - 1))) >> bits;
  *digit -= carry * ((Digit)1 << bits);
  return carry;
}

// sum = a + sign * b. A thread reads its neighbour's point, so `sum` is neither of the others. `balance`
// starts as 0, and ends as that of the sum.
KERNEL(CARRY_GROUP, 1)
add_words(PassLaunch launch, GLOBAL u32* receipt, GLOBAL Pair* RESTRICT sum, GLOBAL const Pair* RESTRICT a,
          GLOBAL const Pair* RESTRICT b, GLOBAL u32* balance, i32 sign, u32 words, u32 short_word_bits,
          u32 long_words) {
  LOCAL_ARRAY(u32, change, 1);
  if (!is_admitted(launch, seal_word(seal_word(seal_word(words, short_word_bits), long_words), (u32)sign)))
    return;
  if (signs_receipt()) atomic_add_u32(receipt, receipt_for(launch));
  const u32 points = words / 2;
  if (local_id() == 0) *change = group_id() == 0 ? (u32)a[points].low : 0;
  group_barrier();
  const u32 own = min(global_id(), points - 1);
  const u32 before = (own + points - 1) % points;
  Pair pair = {a[before].low + sign * b[before].low, a[before].high + sign * b[before].high};
  pair.high += carry_out_of(&pair.low, 2 * before, words, short_word_bits, long_words);
  const Digit carry = carry_out_of(&pair.high, 2 * before + 1, words, short_word_bits, long_words);

  pair.low = a[own].low + sign * b[own].low;
  pair.high = a[own].high + sign * b[own].high;
  pair.high += carry_out_of(&pair.low, 2 * own, words, short_word_bits, long_words);
  carry_out_of(&pair.high, 2 * own + 1, words, short_word_bits, long_words);
  pair.low += carry;
  if (own == global_id()) {
    sum[own] = pair;
    atomic_add_u32(change, CHECKSUM_OF_PAIR(pair, own) - CHECKSUM_OF_PAIR(a[own], own));
  }
  group_barrier();
  if (local_id() == 0) atomic_add_u32(balance, *change);
}

#endif
