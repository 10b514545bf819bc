#include "core/search/lattices.h"

#include "core/math/primes.h"
#include "core/math/small_modulus.h"

namespace mersenne {

Lattices lattices_of(const Form& form, u64 exponent, u32 limit) {
  Lattices lattices;
  for (const u32 prime : primes_between_as<u32>(3, limit)) {
    if (form.d % prime == 0 || prime == exponent) continue;
    const auto fraction = [prime](u64 value) {
      return static_cast<u64>((u128{value % prime} << 64) / prime);
    };
    const u64 y_stride = exponent * form.y_step % prime;
    const u64 over_x_stride = small_inverse(exponent * form.x_step, prime);
    const u64 a = fraction(prime - over_x_stride);
    if (const std::optional<u64> root = small_square_root(prime - form.d % prime, prime)) {
      for (const u64 r : {*root, prime - *root}) {
        const u64 b = r * over_x_stride % prime;
        lattices.split.push_back({prime, static_cast<u32>(b * y_stride % prime), {a, fraction(b)}});
      }
    } else if (lattices.inert.size() < FORM_INERT_PRIMES) {
      lattices.inert.push_back({{prime, 0, {a, 0}}, {prime, static_cast<u32>(y_stride), {0, fraction(1)}}});
    }
  }
  return lattices;
}

}  // namespace mersenne
