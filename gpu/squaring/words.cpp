#include "gpu/squaring/words.h"

#include <algorithm>

#include "core/base/big_integer.h"

namespace mersenne::gpu {
namespace {

static_assert(GMP_NUMB_BITS == 64);

// The sizes of the words, in turn.
class WordSizes {
 public:
  WordSizes(u64 bits, u64 words) : words_(words), short_size_(bits / words), long_words_(bits % words) {}

  unsigned next() {
    const bool is_long = fraction_ < long_words_;
    fraction_ += (is_long ? words_ : 0) - long_words_;
    return short_size_ + is_long;
  }

 private:
  u64 words_;
  unsigned short_size_;
  u64 long_words_;
  u64 fraction_ = 0;
};

}  // namespace

void split_into_words(const mpz_class& value, u64 bits, std::span<WordPair> words) {
  WordSizes sizes(bits, 2 * words.size());
  const mpz_srcptr number = value.get_mpz_t();
  u64 position = 0;
  i32 carry = 0;
  const auto take_word = [&] {
    const unsigned size = sizes.next();
    const auto limb = static_cast<mp_size_t>(position / 64);
    const u128 window = u128{mpz_getlimbn(number, limb + 1)} << 64 | mpz_getlimbn(number, limb);
    const i32 digit = static_cast<i32>(window >> position % 64 & ((1U << size) - 1)) + carry;
    position += size;
    carry = (digit + (1 << (size - 1))) >> size;
    return digit - (carry << size);
  };
  for (WordPair& pair : words) pair = {take_word(), take_word()};
  words[0].low += carry;
}

mpz_class join_words(std::span<const WordPair> words, u64 bits) {
  WordSizes sizes(bits, 2 * words.size());
  mpz_class value;
  const auto limb_count = static_cast<mp_size_t>(bits / 64 + 2);
  mp_limb_t* limbs = mpz_limbs_write(value.get_mpz_t(), limb_count);
  std::fill_n(limbs, limb_count, 0);
  u64 position = 0;
  i64 carry = 0;
  for (const WordPair& pair : words) {
    const unsigned low_size = sizes.next();
    const unsigned size = low_size + sizes.next();
    carry += pair.low + (i64{pair.high} << low_size);
    const u128 window = u128{static_cast<u64>(carry) & ((u64{1} << size) - 1)} << position % 64;
    limbs[position / 64] |= static_cast<u64>(window);
    limbs[position / 64 + 1] = static_cast<u64>(window >> 64);
    position += size;
    carry >>= size;
  }
  mpz_limbs_finish(value.get_mpz_t(), limb_count);
  value += carry < 0 ? mpz_class(-to_mpz(static_cast<u64>(-carry))) : to_mpz(static_cast<u64>(carry));
  return value;
}

}  // namespace mersenne::gpu
