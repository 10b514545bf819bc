// The sum or difference of two residues, word by word. Its digits would be twice as large as a square's, and
// so would the next product's round-off: so they are carried at once, by the short carries of the carry pass.
#ifndef MERSENNE_KERNELS_SQUARING_ADD_WORDS_H
#define MERSENNE_KERNELS_SQUARING_ADD_WORDS_H

#include "kernels/squaring/receipt.h"

// Leaves a balanced digit in this word of the residue, and gives the carry.
FUNCTION i32 carry_out_of(i32* digit, u32 word, u32 words, u32 short_word_bits, u32 long_words) {
  const u32 fraction = (u32)((u64)(words - long_words) * word % words);
  const u32 bits = short_word_bits + (fraction < long_words);
  const i32 carry = (*digit + (1 << (bits - 1))) >> bits;
  *digit -= carry * (1 << bits);
  return carry;
}

// sum = a + sign * b. A thread reads its neighbour's point, so `sum` is neither of the others.
KERNEL(CARRY_GROUP, 1)
add_words(PassLaunch launch, GLOBAL u32* receipt, GLOBAL WordPair* RESTRICT sum,
          GLOBAL const WordPair* RESTRICT a, GLOBAL const WordPair* RESTRICT b, i32 sign, u32 words,
          u32 short_word_bits, u32 long_words) {
  if (!is_admitted(launch, seal_word(seal_word(seal_word(words, short_word_bits), long_words), (u32)sign)))
    return;
  if (signs_receipt(launch)) atomic_add_u32(receipt, receipt_for(launch));
  const u32 points = words / 2;
  if (global_id() >= points) return;
  const u32 before = (global_id() + points - 1) % points;
  WordPair pair = {a[before].low + sign * b[before].low, a[before].high + sign * b[before].high};
  pair.high += carry_out_of(&pair.low, 2 * before, words, short_word_bits, long_words);
  const i32 carry = carry_out_of(&pair.high, 2 * before + 1, words, short_word_bits, long_words);

  const u32 own = global_id();
  pair.low = a[own].low + sign * b[own].low;
  pair.high = a[own].high + sign * b[own].high;
  pair.high += carry_out_of(&pair.low, 2 * own, words, short_word_bits, long_words);
  carry_out_of(&pair.high, 2 * own + 1, words, short_word_bits, long_words);
  pair.low += carry;
  sum[own] = pair;
}

#endif
