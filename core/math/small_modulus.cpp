#include "core/math/small_modulus.h"

#include <bit>

namespace mersenne {

u64 small_power(u64 base, u64 exponent, u64 prime) {
  u64 power = 1;
  for (base %= prime; exponent > 0; exponent /= 2, base = base * base % prime) {
    if (exponent % 2 != 0) power = power * base % prime;
  }
  return power;
}

// By Tonelli and Shanks.
std::optional<u64> small_square_root(u64 value, u64 prime) {
  if (small_power(value, prime / 2, prime) != 1) return std::nullopt;
  int twos = std::countr_zero(prime - 1);
  const u64 odd = prime >> twos;
  u64 no_square = 2;
  while (small_power(no_square, prime / 2, prime) == 1) ++no_square;
  u64 unit = small_power(no_square, odd, prime);
  u64 root = small_power(value, (odd + 1) / 2, prime);
  for (u64 error = small_power(value, odd, prime); error != 1; --twos, unit = unit * unit % prime) {
    if (small_power(error, u64{1} << (twos - 2), prime) == 1) continue;
    root = root * unit % prime;
    error = error * unit % prime * unit % prime;
  }
  return root;
}

}  // namespace mersenne
