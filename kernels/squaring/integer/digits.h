// The digits of the integer transform, for kernels/squaring/thread_digits.h.
//
// A word is known modulo three primes. With y its residue over the product of the other two, it is the sum of
// each y times those two, less a multiple of the product P of all. That multiple is the sum of y / m,
// rounded, which FP32 tells well enough. What the rounding leaves is the word as a share of P, and serves as
// the round-off.
#ifndef MERSENNE_KERNELS_SQUARING_INTEGER_DIGITS_H
#define MERSENNE_KERNELS_SQUARING_INTEGER_DIGITS_H

#include "kernels/squaring/exact_check.h"
#include "kernels/squaring/integer/field.h"

typedef i64 Digit;
typedef i64 Word;
typedef ModularWeight WordWeight;
typedef ModularDistance Distance;
typedef ModularDigitConstants DigitConstants;
typedef ModularConstants ColumnConstants;
typedef float Roundoff;

#define FLOAT_ROUNDER 12582912.0F  // 1.5 * 2^23: a sum with it has no bits below 1
#define FLOAT_ROUNDER_BITS 0x4B400000U

FUNCTION WordWeight joined_weights(WordWeight a, WordWeight b, bool wraps, const Fields* fields) {
  UNROLL_FULLY
  for (u32 n = 0; n < PRIMES; ++n) {
    const i32 forward = wraps ? b.forward[n] : 2 * b.forward[n];
    a.forward[n] = scaled(a.forward[n], forward, fields->of_prime[n]);
    a.forward_high[n] = scaled(a.forward_high[n], forward, fields->of_prime[n]);
    a.inverse[n] = scaled(a.inverse[n], wraps ? 2 * b.inverse[n] : b.inverse[n], fields->of_prime[n]);
  }
  return a;
}

FUNCTION void read_weight(WordWeight* to, GLOBAL const WordWeight* from) {
  UNROLL_FULLY
  for (u32 n = 0; n < PRIMES; ++n) {
    to->forward[n] = from->forward[n];
    to->forward_high[n] = from->forward_high[n];
    to->inverse[n] = from->inverse[n];
  }
  to->check = from->check;
}

// To constants that have none yet.
FUNCTION void apply_multiplier(DigitConstants* constants, u32 multiplier) {
  UNROLL_FULLY
  for (u32 n = 0; n < PRIMES; ++n) {
    const i32 low = constants->others_low[n] * (i32)multiplier;
    constants->others_low[n] = low & ((1 << PRIME_BITS) - 1);
    constants->others_high[n] = constants->others_high[n] * (i32)multiplier + (low >> PRIME_BITS);
  }
}

FUNCTION u64 bits_of_digit(Digit digit) { return (u64)digit; }
FUNCTION Digit digit_of_bits(u64 bits) { return (i64)bits; }
FUNCTION Digit digit_of(i64 value) { return value; }
FUNCTION i32 short_integer_of(Digit digit) { return (i32)digit; }
FUNCTION i64 integer_of(Digit digit) { return digit; }

// A carry goes to the next group as two messages, each with 31 of its bits beside the tag.
#define MESSAGES_FOR MODULAR_MESSAGES_FOR

FUNCTION void pack_carries(u32* messages, const Digit* carries, const u32 count, u32 tag,
                           const Roundoff* worst) {
  (void)worst;
  UNROLL_FULLY
  for (u32 i = 0; i < count; ++i) {
    messages[i] = 2 * (u32)carries[i] + tag;
    messages[count + i] = 2 * (u32)(carries[i] >> 31) + tag;
  }
}

FUNCTION Digit unpack_carry(const u32* messages, const u32 i, const u32 count, u32 tag) {
  (void)tag;
  return mad_wide_i32((i32)(messages[count + i] & ~1U), 1 << 30, messages[i] >> 1);
}

FUNCTION void add_digit_term(CheckSum* sum, Digit digit, i32 factor) { add_long_term(sum, digit, factor); }

FUNCTION Digit split_digit(Digit* word, bool is_long, const DigitConstants* constants) {
  const u32 bits = constants->base.short_word_bits + is_long;
  const Digit carry = (*word + ((i64)1 << (bits - 1))) >> bits;
  *word = (i64)((u64)*word - ((u64)carry << bits));
  return carry;
}

// The thread's word n, which is a part of this point. It takes the carry, and leaves its own.
FUNCTION Digit rounded_digit(const Point* point, const u32 plane_size, const u32 n, const bool has_carry,
                             const WordWeight* first, DISTANCES const Distance* distance, bool wraps,
                             bool is_long, const DigitConstants* constants, Digit* carry, Roundoff* worst) {
  i32 y[PRIMES];
  float multiple = 0;
  UNROLL_FULLY
  for (u32 j = 0; j < PRIMES; ++j) {
    const Field field = constants->fields.of_prime[j];
    const i32 value = n % 2 == 0 ? point[j * plane_size].re : point[j * plane_size].im;
    y[j] = scaled(scaled(value, distance->inverse[j], field),
                  wraps ? 2 * first->inverse[j] : first->inverse[j], field);
    multiple = fma((float)y[j], constants->reciprocals[j], multiple);
  }
  const float rounded = multiple + FLOAT_ROUNDER;
  *worst = fmax(*worst, fabs(multiple - (rounded - FLOAT_ROUNDER)));
  y[2] += (i32)(float_bits(rounded) - FLOAT_ROUNDER_BITS) * constants->fields.of_prime[2].minus_prime;

  const u32 bits = constants->base.short_word_bits + is_long;
  const i64 half_base = (i64)1 << (bits - 1);
  i64 lower = has_carry ? *carry + half_base : half_base, upper = 0;
  UNROLL_FULLY
  for (u32 j = 0; j < PRIMES; ++j) {
    lower = mad_wide_i32(y[j], constants->others_low[j], lower);
    upper = mad_wide_i32(y[j], constants->others_high[j], upper);
  }
  const u32 cut = LEAST_INTEGER_WORD_BITS;
  *carry = (upper * (1 << (PRIME_BITS - cut)) + (lower >> cut)) >> (bits - cut);
  return (i64)((((u64)upper << PRIME_BITS) + (u64)lower) & (u64)(2 * half_base - 1)) - half_base;
}

FUNCTION u32 roundoff_bit(Roundoff worst) { return 1U << min((u32)(worst * ROUNDOFF_STEPS_PER_UNIT), 31U); }

// Leaves parts of at most 0.54 m.
FUNCTION void weigh_digit(Point* point, const u32 plane_size, const u32 n, Digit digit,
                          const WordWeight* first, DISTANCES const Distance* distance, bool wraps,
                          const DigitConstants* constants) {
  const i64 doubled = wraps ? digit : 2 * digit;
  const i32 low = (i32)doubled, high = (i32)((doubled - low) >> 32);
  UNROLL_FULLY
  for (u32 j = 0; j < PRIMES; ++j) {
    const Field field = constants->fields.of_prime[j];
    const i32 partly =
        montgomery(mad_wide_i32(low, first->forward[j], wide(high, first->forward_high[j])), field);
    const i32 value = scaled(partly, distance->forward[j], field);
    if (n % 2 == 0) point[j * plane_size].re = value;
    if (n % 2 == 1) point[j * plane_size].im = value;
  }
}

FUNCTION void load_digits(Digit* digits, GLOBAL const Word* words) {
  const LongWordPair pair = *(GLOBAL const LongWordPair*)words;
  digits[0] = pair.low;
  digits[1] = pair.high;
}

FUNCTION void store_digits(const Digit* digits, GLOBAL Word* words) {
  GLOBAL LongWordPair* pair = (GLOBAL LongWordPair*)words;
  pair->low = digits[0];
  pair->high = digits[1];
}

#endif
