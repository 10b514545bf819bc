#include "core/squaring/modulus.h"

#include "core/base/big_integer.h"

namespace mersenne {

MersenneModulus::MersenneModulus(u64 exponent)
    : exponent_(exponent), value_((mpz_class(1) << gmp_bits(exponent)) - 1) {}

// Calls `count` with each multiple of the modulus that it takes away.
template <class Count>
void MersenneModulus::fold(mpz_class& number, const Count& count) {
  while (mpz_sizeinbase(number.get_mpz_t(), 2) > exponent_) {
    mpz_tdiv_q_2exp(high_part_.get_mpz_t(), number.get_mpz_t(), gmp_bits(exponent_));
    mpz_tdiv_r_2exp(number.get_mpz_t(), number.get_mpz_t(), gmp_bits(exponent_));
    number += high_part_;
    count(high_part_);
  }
  if (number < 0) {
    number += value_;
    count(high_part_ = -1);
  }
  if (number == value_) {
    number = 0;
    count(high_part_ = 1);
  }
}

void MersenneModulus::reduce(mpz_class& number) {
  fold(number, [](const mpz_class&) {});
}

u32 MersenneModulus::reduce_counting(mpz_class& number, u32 divisor) {
  u64 quotient = 0;
  fold(number, [&](const mpz_class& times) { quotient += mpz_fdiv_ui(times.get_mpz_t(), divisor); });
  return static_cast<u32>(quotient % divisor);
}

void MersenneModulus::multiply(mpz_class& number, const mpz_class& factor) {
  product_ = number * factor;
  reduce(product_);
  number.swap(product_);
}

void MersenneModulus::square_and_subtract(mpz_class& number, u32 subtrahend) {
  multiply(number, number);
  number -= subtrahend;
  if (number < 0) number += value_;
}

}  // namespace mersenne
