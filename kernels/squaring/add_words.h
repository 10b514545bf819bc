// The sum or difference of two residues, word by word. Its digits would be twice as large as a square's, and
// so would the next product's round-off: so they are carried at once, from each point to the next. It forms
// the sums of the exact check as the columns pass does. Word and WordWeight come first.
#ifndef MERSENNE_KERNELS_SQUARING_ADD_WORDS_H
#define MERSENNE_KERNELS_SQUARING_ADD_WORDS_H

#include "kernels/squaring/exact_check.h"
#include "kernels/squaring/layout.h"

// Leaves a balanced digit in the word, and gives the carry.
FUNCTION i32 carry_out_of(i64* digit, u32 fraction, WordBase base) {
  const u32 bits = base.short_word_bits + (fraction < base.long_words);
  const i64 carry = (*digit + ((i64)1 << (bits - 1))) >> bits;
  *digit -= carry * ((i64)1 << bits);
  return (i32)carry;
}

FUNCTION u32 next_fraction(u32 fraction, WordBase base) {
  return fraction - base.long_words + (fraction < base.long_words ? base.words : 0);
}

FUNCTION u32 fraction_before(u32 fraction, WordBase base) {
  return fraction + base.long_words - (fraction + base.long_words >= base.words ? base.words : 0);
}

// sum = a + sign * b. A thread reads its neighbour's point, so `sum` is neither of the others. `step_check`
// is the check's factor of word 1, and `weights` is the columns pass's table.
KERNEL_OF_SIZE(WORDS_GROUP, 1)
add_words(PassLaunch launch, GLOBAL Receipt* receipts, GLOBAL Word* RESTRICT sum,
          GLOBAL const Word* RESTRICT a, GLOBAL const Word* RESTRICT b,
          GLOBAL const WordWeight* RESTRICT weights, WordBase base, WordOrder order, i32 sign,
          i32 step_check) {
  LOCAL_ARRAY(GroupReport, report, 1);
  const bool runs = is_admitted(launch, seal_of_base(base, seal_of_order(order, (u32)sign)));
  if (local_id() == 0) clear_report(report);
  group_barrier();
  const u32 points = runs ? base.words / 2 : 0;
  i64 digit_sum = 0, carry_sum = 0;
  for (u32 own = global_id(); own < points; own += launch.groups * WORDS_GROUP) {
    const u32 column = quotient_of(own, order.height), place = own % order.height;
    GLOBAL const WordWeight* of_row = weights + place;
    GLOBAL const WordWeight* of_column = weights + (order.height + column);
    const bool wraps = of_row->fraction + of_column->fraction >= base.words;
    const u32 fraction = of_row->fraction + of_column->fraction - (wraps ? base.words : 0);
    const i32 factor = folded_product(wrapped_factor(of_row->check, wraps), of_column->check);

    u32 before = 2 * (own - order.height);
    if (column == 0) {
      const u32 row = (row_at(order, place) + order.height - 1) % order.height;
      before = 2 * (points - order.height + place_of_row(order, row));
    }
    i64 low = (i64)a[before] + sign * (i64)b[before], high = (i64)a[before + 1] + sign * (i64)b[before + 1];
    high += carry_out_of(&low, fraction_before(fraction_before(fraction, base), base), base);
    const i32 into_low = carry_out_of(&high, fraction_before(fraction, base), base);

    low = (i64)a[2 * own] + sign * (i64)b[2 * own];
    high = (i64)a[2 * own + 1] + sign * (i64)b[2 * own + 1];
    const i32 into_high = carry_out_of(&low, fraction, base);
    high += into_high;
    carry_out_of(&high, next_fraction(fraction, base), base);
    low += into_low;
    sum[2 * own] = (Word)low;
    sum[2 * own + 1] = (Word)high;

    const i32 high_factor = wrapped_factor(step_check, fraction >= base.long_words);
    digit_sum += folded_product(folded(mad_wide_i32(folded(high), high_factor, 2 * low)), factor);
    carry_sum += folded_product(folded(mad_wide_i32(into_high, high_factor, 2 * (i64)into_low)), factor);
  }
  report_sum(report->digit_sum, folded(digit_sum));
  report_sum(report->carry_sum, folded(carry_sum));
  group_barrier();
  if (runs && local_id() == 0) {
    pass_sum_on(receipts[launch.receipt].digit_sum, report->digit_sum);
    pass_sum_on(receipts[launch.receipt].carry_sum, report->carry_sum);
  }
  if (runs) sign_receipt(launch, receipts);
}

#endif
