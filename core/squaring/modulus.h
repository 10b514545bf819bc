// Exact arithmetic modulo 2^p - 1. As 2^p is 1, reducing is a shift and an addition.
#pragma once

#include <gmpxx.h>

#include "core/base/integers.h"

namespace mersenne {

// For one thread at a time: it keeps its scratch space between calls.
class MersenneModulus {
 public:
  explicit MersenneModulus(u64 exponent);

  const mpz_class& value() const { return value_; }

  // Brings any integer, also a negative one, into [0, 2^p - 1).
  void reduce(mpz_class& number);
  // The same, and gives how often it took the modulus away, modulo the divisor.
  u32 reduce_counting(mpz_class& number, u32 divisor);
  // The factor may be the number itself.
  void multiply(mpz_class& number, const mpz_class& factor);
  void square_and_subtract(mpz_class& number, u32 subtrahend);

 private:
  template <class Count>
  void fold(mpz_class& number, const Count& count);

  u64 exponent_;
  mpz_class value_;
  mpz_class product_;
  mpz_class high_part_;
};

}  // namespace mersenne
