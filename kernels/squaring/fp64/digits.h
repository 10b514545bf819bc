// The digits of the FP64 transform, for kernels/squaring/thread_digits.h.
//
// Rounded words are integers below 2^51, and below 2^53 after a multiplier of 3, so carrying in doubles is
// exact.
#ifndef MERSENNE_KERNELS_SQUARING_FP64_DIGITS_H
#define MERSENNE_KERNELS_SQUARING_FP64_DIGITS_H

#include "kernels/squaring/exact_check.h"
#include "kernels/squaring/fp64/complex.h"

typedef double Digit;
typedef i32 Word;  // a digit at rest
typedef RealWeight WordWeight;
typedef RealDistance Distance;
typedef RealDigitConstants DigitConstants;
typedef RealConstants ColumnConstants;
typedef u32 Roundoff;  // the high word of an error, in which form a NaN counts as the largest of all

#define ROUNDER 6755399441055744.0  // 1.5 * 2^52: a sum with it has no bits below 1
#define ROUNDER_HIGH_WORD 0x43380000U
#define ONE_HIGH_WORD 0x3FF00000U
#define EXPONENT_UNIT 0x100000U  // in a double's high word

FUNCTION double doubled_if(double x, bool flag) {
  return double_from_words(flag ? high_word(x) + EXPONENT_UNIT : high_word(x), low_word(x));
}

FUNCTION double halved_if(double x, bool flag) {
  return double_from_words(flag ? high_word(x) - EXPONENT_UNIT : high_word(x), low_word(x));
}

FUNCTION WordWeight joined_weights(WordWeight a, WordWeight b, bool wraps, const Fields* fields) {
  (void)fields;
  a.forward = halved_if(a.forward * b.forward, wraps);
  a.inverse = doubled_if(a.inverse * b.inverse, wraps);
  return a;
}

// But for its fraction. Oclgrind cannot follow the assignment of a whole struct.
FUNCTION void read_weight(WordWeight* to, GLOBAL const WordWeight* from) {
  to->forward = from->forward;
  to->inverse = from->inverse;
  to->check = from->check;
}

FUNCTION void apply_multiplier(DigitConstants* constants, u32 multiplier) {
  constants->multiplier = multiplier;
}

FUNCTION u64 bits_of_digit(Digit digit) { return (u64)high_word(digit) << 32 | low_word(digit); }
FUNCTION Digit digit_of_bits(u64 bits) { return double_from_words((u32)(bits >> 32), (u32)bits); }
FUNCTION Digit digit_of(i64 value) { return (double)value; }
FUNCTION i32 short_integer_of(Digit digit) { return (i32)low_word(digit + ROUNDER); }
FUNCTION i64 integer_of(Digit digit) {
  return (i64)(bits_of_digit(digit + ROUNDER) - ((u64)ROUNDER_HIGH_WORD << 32));
}

// Carries go to the next group through memory, which limits the speed. So each has 34 bits: 31 in a message
// of its own beside the tag, and 3 in one that eight share. A carry's deviation is at most 0.255 sqrt(N)
// times the base, and three times that after a multiplier. The range is 11 of those at the least, and a carry
// beyond it raises the alarm.
#define MESSAGES_FOR REAL_MESSAGES_FOR
#define MESSAGE_BIAS (ROUNDER + 17179869184.0)  // 2^34

FUNCTION void pack_carries(u32* messages, const Digit* carries, const u32 count, u32 tag, Roundoff* worst) {
  u32 all_high_bits = 0;
  UNROLL_FULLY
  for (u32 i = 0; i < count; ++i) {
    const double biased = fma(carries[i], 2.0, MESSAGE_BIAS);
    const u32 high_bits = high_word(biased) - ROUNDER_HIGH_WORD;
    messages[i] = (low_word(biased) & ~1U) | tag;
    messages[count + i / 8] = (i % 8 == 0 ? tag : messages[count + i / 8]) + (high_bits << (1 + 3 * (i % 8)));
    all_high_bits |= high_bits;
  }
  if (all_high_bits >= 8) *worst = ONE_HIGH_WORD;
}

FUNCTION Digit unpack_carry(const u32* messages, const u32 i, const u32 count, u32 tag) {
  const u32 high = ROUNDER_HIGH_WORD | (messages[count + i / 8] >> (1 + 3 * (i % 8)) & 7);
  return fma(double_from_words(high, messages[i]), 0.5,
             tag == 0 ? -MESSAGE_BIAS / 2 : -(MESSAGE_BIAS + 1) / 2);
}

FUNCTION void add_digit_term(CheckSum* sum, Digit digit, i32 factor) {
  add_short_term(sum, short_integer_of(digit), factor);
}

// Leaves a balanced digit in the word, and gives the carry.
FUNCTION Digit split_digit(Digit* word, bool is_long, const DigitConstants* constants) {
  const u32 shift = constants->base.short_word_bits * EXPONENT_UNIT;
  const double carry =
      fma(*word, halved_if(double_from_words(ONE_HIGH_WORD - shift, 0), is_long), ROUNDER) - ROUNDER;
  *word = fma(-carry, doubled_if(double_from_words(ONE_HIGH_WORD + shift, 0), is_long), *word);
  return carry;
}

// The thread's word n, which is a part of this point. It takes the carry, and leaves its own.
FUNCTION Digit rounded_digit(const Complex* point, const u32 plane_size, const u32 n, const bool has_carry,
                             const WordWeight* first, DISTANCES const Distance* distance, bool wraps,
                             bool is_long, const DigitConstants* constants, Digit* carry, Roundoff* worst) {
  (void)plane_size;
  const double value = n % 2 == 0 ? point->re : -point->im;
  const double inverse = doubled_if(first->inverse, wraps) * distance->inverse;
  const double integer = fma(value, inverse, ROUNDER) - ROUNDER;
  *worst = max(*worst, high_word(fma(value, inverse, -integer)) & 0x7FFFFFFF);
  Digit digit = has_carry ? fma(integer, constants->multiplier, *carry) : integer * constants->multiplier;
  *carry = split_digit(&digit, is_long, constants);
  return digit;
}

FUNCTION u32 roundoff_bit(Roundoff worst) {
  const double error = double_from_words(min(worst, high_word(0.499)), 0);
  return 1U << (u32)(error * ROUNDOFF_STEPS_PER_UNIT);
}

FUNCTION void weigh_digit(Complex* point, const u32 plane_size, const u32 n, Digit digit,
                          const WordWeight* first, DISTANCES const Distance* distance, bool wraps,
                          const DigitConstants* constants) {
  (void)constants;
  set_part(point, 0, n % 2, plane_size, digit * (halved_if(first->forward, wraps) * distance->forward));
}

FUNCTION void load_digits(Digit* digits, GLOBAL const Word* words) {
  const WordPair pair = *(GLOBAL const WordPair*)words;
  digits[0] = pair.low;
  digits[1] = pair.high;
}

FUNCTION void store_digits(const Digit* digits, GLOBAL Word* words) {
  GLOBAL WordPair* pair = (GLOBAL WordPair*)words;
  pair->low = short_integer_of(digits[0]);
  pair->high = short_integer_of(digits[1]);
}

#endif
