#include "core/squaring/exact_check.h"

#include "core/math/small_modulus.h"

namespace mersenne {

u32 check_power(u32 base, u64 exponent) { return static_cast<u32>(small_power(base, exponent, kCheckPrime)); }

u32 check_root(u32 words) {
  constexpr u32 kOrderOfTwo = (kCheckPrime - 1) / 2;
  return check_power(2, small_inverse(words, kOrderOfTwo));
}

}  // namespace mersenne
