// The end of one squaring and the start of the next, with the short carries of
// kernels/squaring/fp64/carry_pass.h. A thread takes a column in every plane, and joins each word's residues
// by Garner's method.
//
// That gives the true word only if it is below half the primes' product. Its share of that product takes the
// place of the round-off: the host is alarmed long before it reaches a half.
#ifndef MERSENNE_KERNELS_SQUARING_INTEGER_CARRY_PASS_H
#define MERSENNE_KERNELS_SQUARING_INTEGER_CARRY_PASS_H

#include "kernels/squaring/carry_group.h"
#include "kernels/squaring/integer/field.h"
#include "kernels/squaring/receipt.h"

#define COLUMN_WORDS (2 * INTEGER_HEIGHT)

typedef struct {
  u32 wraps;  // whether the fractions of the word's row and column add up to N or more
  u32 bits;
} WordShape;

FUNCTION WordShape shape_of_word(u32 column_fraction, u32 word, const IntegerConstants* constants) {
  const u32 words = COLUMN_WORDS * constants->width;
  const u32 sum = column_fraction + constants->row_fractions[word];
  const WordShape shape = {sum >= words,
                           constants->short_word_bits + ((sum & (words - 1)) < constants->long_words)};
  return shape;
}

FUNCTION u32 fraction_of_column(u32 column, const IntegerConstants* constants) {
  return -constants->long_words * 2 * column & (COLUMN_WORDS * constants->width - 1);
}

// The table holds the fine entries first, and then the coarse ones, each for every prime.
FUNCTION ColumnFactors factors_of_column(GLOBAL const ColumnFactors* table, u32 column, u32 n,
                                         const IntegerConstants* constants) {
  const Field field = constants->fields[n];
  const ColumnFactors fine = table[n * FINE_COLUMNS + column % FINE_COLUMNS];
  const ColumnFactors coarse = table[MOST_PRIMES * (FINE_COLUMNS + column / FINE_COLUMNS) + n];
  ColumnFactors both;
  both.root = times(fine.root, coarse.root, field);
  both.weight = scaled(fine.weight, coarse.weight, field);
  both.inverse_weight = scaled(fine.inverse_weight, coarse.inverse_weight, field);
  if (fraction_of_column(column, constants) < fraction_of_column(column % FINE_COLUMNS, constants)) {
    both.weight = (both.weight + (both.weight & 1) * field.prime) >> 1;
    both.inverse_weight *= 2;
  }
  both.weight = reduced(both.weight, field);
  both.inverse_weight = reduced(both.inverse_weight, field);
  return both;
}

// Multiplies point k by weight * root^k. Those factors have parts of 0.54 m at most, so points of 8m
// come out below 1.03 m. A butterfly still holds that, as 8.24 m < 2^31.
FUNCTION void twiddle_column(Point* x, i32 weight, Point root, Field field) {
  x[0] = scaled_point(x[0], weight, field);
  Point factor = scaled_point(root, weight, field);
  UNROLL
  for (u32 k = 1; k < INTEGER_HEIGHT; ++k) {
    x[k] = times(x[k], factor, field);
    factor = times(factor, root, field);
  }
}

// Leaves a balanced digit in the word, and gives the carry.
FUNCTION i64 split_off_carry(i64* word, u32 bits) {
  const i64 half_base = (i64)1 << (bits - 1);
  const i64 raised = *word + half_base;
  *word = (raised & (2 * half_base - 1)) - half_base;
  return raised >> bits;
}

// From a word's weighted residues: its balanced digit, after the step and with `carry` added, and the next
// carry.
FUNCTION i64 digit_of_word(const u32 primes, const i32* residues, u32 word, WordShape shape, i32 multiplier,
                           const IntegerConstants* constants, i64* carry, u32* worst) {
  // The word is v0 + m0 v1 + m0 m1 v2.
  i32 v[MOST_PRIMES];
  UNROLL
  for (u32 n = 0; n < primes; ++n) {
    i64 sum = mad_wide_i32(residues[n], constants->rows[n][word].inverse * (i32)(1 + shape.wraps), 0);
    UNROLL
    for (u32 before = 0; before < n; ++before)
      sum = mad_wide_i32(v[before], constants->garner[n - 1 + before], sum);
    v[n] = montgomery(sum, constants->fields[n]);
  }
  const i32 top = reduced(v[primes - 1], constants->fields[primes - 1]);
  v[primes - 1] = top;
  *worst = max(*worst, (u32)max(top, -top));

  i64 digit = mad_wide_i32(v[1] * multiplier, constants->fields[0].prime, *carry + v[0] * multiplier);
  if (primes == 2) {
    *carry = split_off_carry(&digit, shape.bits);
    return digit;
  }
  // The word has up to 83 bits: digit + 2^28 high.
  const i64 half_base = (i64)1 << (shape.bits - 1);
  digit = mad_wide_i32(top * multiplier, constants->product_low, digit + half_base);
  const i64 high = mad_wide_i32(top * multiplier, constants->product_high, 0);
  *carry = (high * (1 << (28 - DIGIT_CUT)) + (digit >> DIGIT_CUT)) >> (shape.bits - DIGIT_CUT);
  return (i64)((((u64)high << 28) + (u64)digit) & (u64)(2 * half_base - 1)) - half_base;
}

FUNCTION i32 weighted_residue(const u32 primes, i64 digit, u32 word, u32 n,
                              const IntegerConstants* constants) {
  const RowFactors row = constants->rows[n][word];
  if (primes == 2) return scaled((i32)digit, row.forward, constants->fields[n]);
  const i64 high = mad_wide_i32((i32)(digit >> DIGIT_CUT), row.forward_cut, 0);
  return montgomery(mad_wide_i32((i32)digit & ((1 << DIGIT_CUT) - 1), row.forward, high),
                    constants->fields[n]);
}

// Leaves the column's digits, with the carries out of its points in `carries`. Gives the round-off's bit.
FUNCTION u32 finish_product(const u32 primes, i64* digits, GLOBAL const Point* from,
                            GLOBAL const ColumnFactors* table, u32 column, IntegerStep step,
                            const IntegerConstants* constants, LOCAL i64* carries) {
  const u32 width = constants->width;
  Point x[MOST_PRIMES][INTEGER_HEIGHT];
  UNROLL
  for (u32 n = 0; n < primes; ++n) {
    UNROLL
    for (u32 k = 0; k < INTEGER_HEIGHT; ++k)
      x[n][k] = from[(n * INTEGER_HEIGHT + row_of_frequency(k, INTEGER_HEIGHT)) * width + column];
  }
  UNROLL
  for (u32 n = 0; n < primes; ++n) {
    ColumnFactors factors = factors_of_column(table, column, n, constants);
    if ((column & constants->odd_columns_flip) != 0)
      factors.root = point_of(-factors.root.re, -factors.root.im);
    twiddle_column(x[n], factors.inverse_weight, factors.root, constants->fields[n]);
    butterflies(x[n], INTEGER_HEIGHT, constants->fields[n]);
  }

  const u32 fraction = fraction_of_column(column, constants);
  const u32 stepped_word = column == step.column ? step.word : COLUMN_WORDS;
  u32 worst = 0;
  UNROLL
  for (u32 row = 0; row < INTEGER_HEIGHT; ++row) {
    i64 carry = 0;
    UNROLL
    for (u32 word = 2 * row; word < 2 * row + 2; ++word) {
      i32 residues[MOST_PRIMES];
      UNROLL
      for (u32 n = 0; n < primes; ++n) residues[n] = word % 2 == 0 ? x[n][row].re : -x[n][row].im;
      if (word == stepped_word) carry -= step.subtrahend;
      digits[word] = digit_of_word(primes, residues, word, shape_of_word(fraction, word, constants),
                                   step.multiplier, constants, &carry, &worst);
    }
    // A row's end carries into the next row, and the last into the first, as 2^p is 1.
    const u32 next_row = column == width - 1 ? (row + 1) % INTEGER_HEIGHT : row;
    carries[next_row * CARRY_GROUP + local_id()] = carry;
  }
  return 1U << min(
             mul_hi_u32(worst, (u32)constants->fields[primes - 1].reciprocal) * ROUNDOFF_STEPS_PER_UNIT >> 12,
             31U);
}

FUNCTION void start_product(const u32 primes, i64* digits, GLOBAL Point* to,
                            GLOBAL const ColumnFactors* table, u32 column,
                            const IntegerConstants* constants) {
  const u32 fraction = fraction_of_column(column, constants);
  UNROLL
  for (u32 word = 0; word < COLUMN_WORDS; ++word)
    digits[word] = (i64)((u64)digits[word] << (1 - shape_of_word(fraction, word, constants).wraps));
  UNROLL
  for (u32 n = 0; n < primes; ++n) {
    Point x[INTEGER_HEIGHT];
    UNROLL
    for (u32 row = 0; row < INTEGER_HEIGHT; ++row) {
      x[row] = point_of(weighted_residue(primes, digits[2 * row], 2 * row, n, constants),
                        weighted_residue(primes, digits[2 * row + 1], 2 * row + 1, n, constants));
    }
    butterflies(x, INTEGER_HEIGHT, constants->fields[n]);
    const ColumnFactors factors = factors_of_column(table, column, n, constants);
    twiddle_column(x, factors.weight, factors.root, constants->fields[n]);
    UNROLL
    for (u32 k = 0; k < INTEGER_HEIGHT; ++k)
      to[(n * INTEGER_HEIGHT + row_of_frequency(k, INTEGER_HEIGHT)) * constants->width + column] = x[k];
  }
}

// With no `from`, it starts from `words`; with no `to`, it ends there.
FUNCTION void carry_pass(const u32 primes, GLOBAL const Point* from, GLOBAL Point* to,
                         GLOBAL LongWordPair* words, GLOBAL const ColumnFactors* table, GLOBAL u32* roundoff,
                         GLOBAL u32* balance, IntegerStep step, const IntegerConstants* constants,
                         LOCAL i64* carries, LOCAL u32* of_group) {
  const u32 width = constants->width;
  const u32 column = carry_column() & (width - 1);
  i64 digits[COLUMN_WORDS];
  u32 roundoff_bit = 0;
  if (local_id() == 0) clear_report(of_group);
  u32 change = 0;
  if (from) {
    roundoff_bit = finish_product(primes, digits, from, table, column, step, constants, carries);
  } else {
    UNROLL
    for (u32 row = 0; row < INTEGER_HEIGHT; ++row) {
      const LongWordPair pair = words[row * width + column];
      if (owns_carry_column(width)) change -= checksum_of_long_pair(pair, row * width + column);
      digits[2 * row] = pair.low;
      digits[2 * row + 1] = pair.high;
      carries[row * CARRY_GROUP + local_id()] = 0;
    }
  }
  group_barrier();

  if (owns_carry_column(width)) {
    const u32 fraction = fraction_of_column(column, constants);
    UNROLL
    for (u32 row = 0; row < INTEGER_HEIGHT; ++row) {
      digits[2 * row] += carries[row * CARRY_GROUP + local_id() - 1];
      digits[2 * row + 1] +=
          split_off_carry(&digits[2 * row], shape_of_word(fraction, 2 * row, constants).bits);
      const LongWordPair pair = {digits[2 * row], digits[2 * row + 1]};
      if (to) continue;
      words[row * width + column] = pair;
      change += checksum_of_long_pair(pair, row * width + column);
    }
    if (to) start_product(primes, digits, to, table, column, constants);
  }
  report(roundoff, roundoff_bit, balance, change, of_group);
}

#define CARRY_KERNEL(primes)                                                                                 \
  KERNEL(CARRY_GROUP, 4)                                                                                     \
  carry_pass_##primes(PassLaunch launch, GLOBAL u32* receipt, GLOBAL const Point* RESTRICT from,             \
                      GLOBAL Point* RESTRICT to, GLOBAL LongWordPair* RESTRICT words,                        \
                      GLOBAL const ColumnFactors* RESTRICT table, GLOBAL u32* roundoff, GLOBAL u32* balance, \
                      IntegerStep step, const IntegerConstants constants) {                                  \
    LOCAL_ARRAY(i64, carries, INTEGER_HEIGHT* CARRY_GROUP);                                                  \
    LOCAL_ARRAY(u32, of_group, 2);                                                                           \
    if (!is_admitted(launch, constants.width)) return;                                                       \
    carry_pass(primes, from, to, words, table, roundoff, balance, step, &constants, carries, of_group);      \
    if (signs_receipt())                                                                                     \
      atomic_add_u32(receipt, receipt_for(launch) + seal_of_integer_carry(step, &constants));                \
  }

#endif
