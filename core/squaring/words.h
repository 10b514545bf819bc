// Between an integer modulo 2^bits - 1 and its balanced digits. Word j of N starts at bit ceil(bits * j / N).
#pragma once

#include <gmpxx.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

#include "core/base/big_integer.h"

namespace mersenne {

// Limbs are read and written as bytes, eight at a time from any place, so that no loop has a branch to miss.
static_assert(GMP_NUMB_BITS == 64 && std::endian::native == std::endian::little);

// A word's weight is 2^(f / N), for this f.
inline u64 weight_fraction(u64 bits, u64 words, u64 word) { return (words - bits % words) * word % words; }

// The sizes of the words, in turn.
class WordSizes {
 public:
  WordSizes(u64 bits, u64 words, u64 first = 0)
      : words_(words),
        short_size_(bits / words),
        long_words_(bits % words),
        fraction_(weight_fraction(bits, words, first)) {}

  unsigned next() {
    fraction_ -= long_words_;
    const u64 is_long = fraction_ >> 63;
    fraction_ += words_ & -is_long;
    return short_size_ + static_cast<unsigned>(is_long);
  }

 private:
  u64 words_;
  unsigned short_size_;
  u64 long_words_;
  u64 fraction_;
};

// A bit of the residue, as a bit of one of `count` equal parts: words, or pairs of them.
struct BitPlace {
  u64 part;
  unsigned bit;
};

inline BitPlace place_of_bit(u64 bits, u64 count, u64 bit) {
  const u64 part = bit * count / bits;
  return {part, static_cast<unsigned>(bit - (bits * part + count - 1) / count)};
}

// The pairs from `first` up to `end`, for 0 <= value < 2^bits. A Pair has the digits `low` and `high`. A word
// borrows from the next just if its top bit is set, so parts need not wait for each other.
template <class Pair>
void split_part(const mpz_class& value, u64 bits, std::span<Pair> words, size_t first, size_t end) {
  using Digit = decltype(Pair::low);
  WordSizes sizes(bits, 2 * words.size(), 2 * first);
  const auto* const bytes = reinterpret_cast<const char*>(mpz_limbs_read(value.get_mpz_t()));
  const size_t byte_count = 8 * mpz_size(value.get_mpz_t());
  u64 position = (bits * first + words.size() - 1) / words.size();
  i64 carry = mpz_tstbit(value.get_mpz_t(), gmp_bits((position + bits - 1) % bits));
  const auto take_word = [&]() __attribute__((always_inline)) {
    const unsigned size = sizes.next();
    u64 window = 0;
    if (position / 8 + 8 <= byte_count) {
      std::memcpy(&window, bytes + position / 8, 8);
    } else if (position / 8 < byte_count) {
      std::memcpy(&window, bytes + position / 8, byte_count - position / 8);
    }
    const i64 raw = static_cast<i64>(window << (64 - size - position % 8)) >> (64 - size);
    position += size;
    return static_cast<Digit>(raw + std::exchange(carry, -(raw >> 63)));
  };
  for (Pair& pair : words.subspan(first, end - first)) pair = {take_word(), take_word()};
}

template <class Pair>
void split_into_words(const mpz_class& value, u64 bits, std::span<Pair> words) {
  split_part(value, bits, words, 0, words.size());
}

// Congruent to the words' value, and near [0, 2^bits). The digits need not be balanced.
template <class Pair>
mpz_class join_words(std::span<const Pair> words, u64 bits) {
  WordSizes sizes(bits, 2 * words.size());
  mpz_class value;
  const auto limb_count = static_cast<mp_size_t>(bits / 64 + 2);
  mp_limb_t* const limbs = mpz_limbs_write(value.get_mpz_t(), limb_count);
  limbs[limb_count - 1] = limbs[limb_count - 2] = 0;
  char* byte = reinterpret_cast<char*>(limbs);
  u64 pending = 0;
  unsigned pending_bits = 0;
  u64 carry = 0;  // signed, but wrong digits must not overflow it
  const auto put_word = [&](i64 digit) __attribute__((always_inline)) {
    const unsigned size = sizes.next();
    carry += static_cast<u64>(digit);
    pending |= (carry & ((u64{1} << size) - 1)) << pending_bits;
    carry = static_cast<u64>(static_cast<i64>(carry) >> size);
    std::memcpy(byte, &pending, 8);
    pending_bits += size;
    byte += pending_bits / 8;
    pending >>= pending_bits / 8 * 8;
    pending_bits %= 8;
  };
  for (const Pair& pair : words) {
    put_word(pair.low);
    put_word(pair.high);
  }
  mpz_limbs_finish(value.get_mpz_t(), limb_count);
  value += static_cast<i64>(carry) < 0 ? mpz_class(-to_mpz(-carry)) : to_mpz(carry);
  return value;
}

}  // namespace mersenne
