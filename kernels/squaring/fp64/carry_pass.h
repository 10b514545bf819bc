// The end of one squaring and the start of the next, in one trip through memory. A thread takes a column: it
// finishes the inverse transform, unweights, rounds and carries, then weights and transforms again.
//
// Carries are short. A point's two words give a carry that depends on them alone. The next point, in the next
// thread, adds it to its low word, and what overflows from there stays in its high word: about sqrt(N),
// against a base of at least 4 sqrt(N). Rounded words are integers below 2^51, and below 2^53 after a
// multiplier of 3, so carrying is exact. That multiplier triples the overflow, which then still stays below
// the base.
#ifndef MERSENNE_KERNELS_SQUARING_FP64_CARRY_PASS_H
#define MERSENNE_KERNELS_SQUARING_FP64_CARRY_PASS_H

#include "kernels/squaring/carry_group.h"
#include "kernels/squaring/fp64/column_transform.h"
#include "kernels/squaring/receipt.h"

#define ROUNDER 6755399441055744.0  // 1.5 * 2^52: a sum with it has no bits below 1
#define EXPONENT_UNIT 0x100000      // in a double's high word

FUNCTION double times_power_of_two(double x, i32 power) {
  return double_from_words(high_word(x) + (u32)(power * EXPONENT_UNIT), low_word(x));
}

// The weight of word i + j from those of words i and j.
FUNCTION Weight joined(Weight a, Weight b, u32 words) {
  const u32 fraction = (u32)a.fraction + (u32)b.fraction;
  const i32 wraps = fraction >= words;
  Weight weight;
  weight.forward = times_power_of_two(a.forward * b.forward, -wraps);
  weight.inverse = times_power_of_two(a.inverse * b.inverse, wraps);
  weight.fraction = wraps ? fraction - words : fraction;
  return weight;
}

FUNCTION Weight word_weight(Weight column, u32 row, const CarryConstants* constants) {
  return joined(column, constants->row_weights[row], constants->words);
}

// `worst` is the high word of the largest error so far, in which form a NaN counts as the largest of all.
FUNCTION double rounded(double value, Weight weight, u32* worst) {
  const double integer = fma(value, weight.inverse, ROUNDER) - ROUNDER;
  *worst = max(*worst, high_word(fma(value, weight.inverse, -integer)) & 0x7FFFFFFF);
  return integer;
}

// Leaves a balanced digit in the word, and gives the carry.
FUNCTION double split_off_carry(double* word, Weight weight, const CarryConstants* constants) {
  const i32 bits = (i32)constants->short_word_bits + ((u32)weight.fraction < constants->long_words);
  const double carry = fma(*word, times_power_of_two(1.0, -bits), ROUNDER) - ROUNDER;
  *word = fma(carry, times_power_of_two(-1.0, bits), *word);
  return carry;
}

FUNCTION u32 roundoff_bit(u32 worst) {
  const double error = double_from_words(min(worst, high_word(0.499)), 0);
  return 1U << (u32)(error * ROUNDOFF_STEPS_PER_UNIT);
}

FUNCTION Complex column_root(GLOBAL const Complex* roots, u32 column, u32 k, u32 height) {
  return nudged(roots[(FINE_COLUMNS + column / FINE_COLUMNS) * height + k],
                roots[k * FINE_COLUMNS + column % FINE_COLUMNS]);
}

// With no `from`, it starts from `words`; with no `to`, it ends there. Both tables hold their fine entries
// first, and then the coarse ones.
FUNCTION void carry_pass(const u32 height, GLOBAL const Complex* from, GLOBAL Complex* to,
                         GLOBAL WordPair* words, GLOBAL const Complex* roots, GLOBAL const Weight* weights,
                         GLOBAL u32* roundoff, GLOBAL u32* balance, CarryStep step,
                         const CarryConstants* constants, LOCAL double* carries, LOCAL u32* of_group) {
  const u32 width = constants->width;
  const u32 column = carry_column() & (width - 1);
  const Weight coarse = weights[2 * FINE_COLUMNS + column / FINE_COLUMNS];
  const Weight low = joined(coarse, weights[column % FINE_COLUMNS], constants->words);
  const Weight high = joined(coarse, weights[FINE_COLUMNS + column % FINE_COLUMNS], constants->words);

  Complex x[MOST_HEIGHT];
  u32 worst = 0;
  if (local_id() == 0) clear_report(of_group);
  u32 change = 0;
  if (from) {
    UNROLL
    for (u32 k = 0; k < height; ++k) x[k] = from[row_of_frequency(k, height) * width + column];
    UNROLL
    for (u32 k = 1; k < height; ++k) x[k] = times(x[k], column_root(roots, column, k, height));
    transform_column(x, height, constants);
    const u32 stepped_row = column == step.column ? step.row : height;
    UNROLL
    for (u32 row = 0; row < height; ++row) {
      const Weight low_weight = word_weight(low, row, constants);
      const Weight high_weight = word_weight(high, row, constants);
      x[row] = complex_of(rounded(x[row].re, low_weight, &worst), rounded(-x[row].im, high_weight, &worst));
      x[row].re = fma(x[row].re, step.multiplier, row == stepped_row ? -step.subtrahend : 0);
      x[row].im = fma(x[row].im, step.multiplier, split_off_carry(&x[row].re, low_weight, constants));
      // A row's end carries into the next row, and the last into the first, as 2^p is 1.
      const u32 next_row = column == width - 1 ? (row + 1) % height : row;
      carries[next_row * CARRY_GROUP + local_id()] = split_off_carry(&x[row].im, high_weight, constants);
    }
  } else {
    UNROLL
    for (u32 row = 0; row < height; ++row) {
      const WordPair pair = words[row * width + column];
      if (owns_carry_column(width)) change -= checksum_of_pair(pair, row * width + column);
      x[row] = complex_of(pair.low, pair.high);
      carries[row * CARRY_GROUP + local_id()] = 0;
    }
  }
  group_barrier();

  if (owns_carry_column(width)) {
    UNROLL
    for (u32 row = 0; row < height; ++row) {
      const Weight low_weight = word_weight(low, row, constants);
      x[row].re += carries[row * CARRY_GROUP + local_id() - 1];
      x[row].im += split_off_carry(&x[row].re, low_weight, constants);
      if (to) {
        x[row] =
            complex_of(x[row].re * low_weight.forward, x[row].im * word_weight(high, row, constants).forward);
      } else {
        const WordPair pair = {(i32)low_word(x[row].re + ROUNDER), (i32)low_word(x[row].im + ROUNDER)};
        words[row * width + column] = pair;
        change += checksum_of_pair(pair, row * width + column);
      }
    }
    if (to) {
      transform_column(x, height, constants);
      UNROLL
      for (u32 k = 0; k < height; ++k) {
        if (k > 0) x[k] = times(x[k], column_root(roots, column, k, height));
        to[row_of_frequency(k, height) * width + column] = x[k];
      }
    }
  }
  report(roundoff, roundoff_bit(worst), balance, change, of_group);
}

// With a fourth group on a unit, registers spill, and the pass is slower.
#define CARRY_KERNEL(height)                                                                             \
  KERNEL(CARRY_GROUP, 3)                                                                                 \
  carry_pass_##height(PassLaunch launch, GLOBAL u32* receipt, GLOBAL const Complex* RESTRICT from,       \
                      GLOBAL Complex* RESTRICT to, GLOBAL WordPair* RESTRICT words,                      \
                      GLOBAL const Complex* RESTRICT roots, GLOBAL const Weight* RESTRICT weights,       \
                      GLOBAL u32* roundoff, GLOBAL u32* balance, CarryStep step,                         \
                      const CarryConstants constants) {                                                  \
    LOCAL_ARRAY(double, carries, (height)*CARRY_GROUP);                                                  \
    LOCAL_ARRAY(u32, of_group, 2);                                                                       \
    if (!is_admitted(launch, constants.width)) return;                                                   \
    carry_pass(height, from, to, words, roots, weights, roundoff, balance, step, &constants, carries,    \
               of_group);                                                                                \
    if (signs_receipt()) atomic_add_u32(receipt, receipt_for(launch) + seal_of_carry(step, &constants)); \
  }

#endif
