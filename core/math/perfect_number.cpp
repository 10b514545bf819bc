#include "core/math/perfect_number.h"

#include <array>

#include "core/base/background.h"
#include "core/base/big_integer.h"

namespace mersenne {

std::string perfect_number_digits(u64 exponent, const std::stop_token& stop) {
  return call_unless_stopped(
      [exponent] {
        return mpz_class(((mpz_class(1) << gmp_bits(exponent)) - 1) << gmp_bits(exponent - 1)).get_str();
      },
      stop);
}

std::span<const u64> known_mersenne_exponents() {
  static constexpr std::array<u64, 52> kExponents{
      2,        3,        5,        7,        13,       17,       19,       31,       61,
      89,       107,      127,      521,      607,      1279,     2203,     2281,     3217,
      4253,     4423,     9689,     9941,     11213,    19937,    21701,    23209,    44497,
      86243,    110503,   132049,   216091,   756839,   859433,   1257787,  1398269,  2976221,
      3021377,  6972593,  13466917, 20996011, 24036583, 25964951, 30402457, 32582657, 37156667,
      42643801, 43112609, 57885161, 74207281, 77232917, 82589933, 136279841};
  return kExponents;
}

}  // namespace mersenne
