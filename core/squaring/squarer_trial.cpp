#include "core/squaring/squarer_trial.h"

#include <algorithm>

#include "core/squaring/modulus.h"

namespace mersenne {

// The number that is squared is a short one, shifted so that its powers wrap round. Its transform is as full
// as any, and the product with a long number then puts a carry into every word.
bool gives_known_answers(Squarer& squarer, u64 exponent) {
  constexpr u64 kShortBits = 1024;
  MersenneModulus modulus(exponent);
  const auto shifted = [&](const mpz_class& number, u64 bits) {
    mpz_class result = number << bits % exponent;
    modulus.reduce(result);
    return result;
  };
  gmp_randclass random(gmp_randinit_default);
  const mpz_class short_number = random.get_z_bits(std::min(exponent - 1, kShortBits)) | 1;
  const mpz_class long_number = random.get_z_bits(exponent - 1) | 1;
  const u64 shift = exponent / 7 * 5;

  squarer.write(0, shifted(short_number, shift));
  squarer.write(1, long_number);
  squarer.copy(2, 0);
  squarer.square(2, 2, 2);
  squarer.multiply(2, 1);

  // (x^2 - 2)^2 - 2 is x^4 - 4x^2 + 2.
  const mpz_class square = short_number * short_number;
  const mpz_class times_square = long_number * square;
  mpz_class expected =
      shifted(times_square * square, 4 * shift) - 4 * shifted(times_square, 2 * shift) + 2 * long_number;
  modulus.reduce(expected);
  const bool right = squarer.read(2) == expected;
  squarer.take_roundoff();
  return right;
}

}  // namespace mersenne
