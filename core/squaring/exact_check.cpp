#include "core/squaring/exact_check.h"

#include "core/math/small_modulus.h"

namespace mersenne {

// With a constant modulus no step divides, which a short number's iteration would feel.
u32 check_power(u32 base, u64 exponent) {
  u32 power = 1;
  for (; exponent > 0; exponent /= 2, base = check_product(base, base)) {
    if (exponent % 2 != 0) power = check_product(power, base);
  }
  return power;
}

u32 check_root(u32 words) {
  constexpr u32 kOrderOfTwo = (kCheckPrime - 1) / 2;
  return check_power(2, small_inverse(words, kOrderOfTwo));
}

}  // namespace mersenne
