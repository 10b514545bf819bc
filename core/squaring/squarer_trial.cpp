#include "core/squaring/squarer_trial.h"

#include <algorithm>

#include "core/base/big_integer.h"
#include "core/squaring/modulus.h"

namespace mersenne {

// The number that is squared is a short one, shifted so that its powers wrap round. Its transform is as full
// as any, and the product with a long number then puts a carry into every word.
bool gives_known_answers(Squarer& squarer, const SquarerRequest& request) {
  const u64 exponent = request.exponent;
  constexpr u64 kShortBits = 1024;
  MersenneModulus modulus(exponent);
  const auto shifted = [&](const mpz_class& number, u64 bits) {
    mpz_class result = number << gmp_bits(bits % exponent);
    modulus.reduce(result);
    return result;
  };
  gmp_randclass random(gmp_randinit_default);
  const mpz_class short_number = random.get_z_bits(gmp_bits(std::min(exponent - 1, kShortBits))) | 1;
  const mpz_class long_number = random.get_z_bits(gmp_bits(exponent - 1)) | 1;
  const u64 shift = exponent / 7 * 5;

  squarer.write(0, shifted(short_number, shift));
  squarer.write(1, long_number);
  squarer.copy(2, 0);
  const u64 bit = exponent / 3;
  squarer.square(2, 2, [&](u64 index) { return index == 0 ? SquaringStep{3, bit} : SquaringStep{1, 1}; });
  squarer.subtract(2, 0);
  if (request.operands > 0) {
    squarer.keep_transformed(0, 1);
    squarer.multiply_by_transformed(2, 0);
    squarer.add(1, 2);
    squarer.multiply(1, 0);
  } else {
    squarer.multiply(2, 1);
    squarer.add(1, 2);
  }

  // With b = 2^bit and the long number y, that is y ((3x^2 - b)^2 - 2 - x) + y = y (9x^4 - 6bx^2 + b^2 - x -
  // 1).
  const mpz_class square = short_number * short_number;
  const mpz_class times_square = long_number * square;
  mpz_class expected = 9 * shifted(times_square * square, 4 * shift) -
                       6 * shifted(times_square, 2 * shift + bit) + shifted(long_number, 2 * bit) -
                       shifted(long_number * short_number, shift) - long_number;
  if (request.operands > 0) expected = shifted(expected * short_number, shift);
  modulus.reduce(expected);
  const bool right = squarer.read(1) == expected;
  squarer.take_roundoff();
  return squarer.take_exact_check() && right;
}

}  // namespace mersenne
