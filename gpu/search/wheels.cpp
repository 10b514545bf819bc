#include "gpu/search/wheels.h"

#include <algorithm>
#include <numeric>

#include "core/math/primes.h"
#include "kernels/search/roots.h"

namespace mersenne::gpu {

static_assert(kDeepestSieve <= SEARCH_MAX_SIEVE_LIMIT && kDeepestSieve <= 1 << ENTRY_VALUE_BITS);

const Wheel& wheel_of_size(u32 size) {
  return *std::find_if(kWheels.begin(), kWheels.end(),
                       [&](const Wheel& wheel) { return wheel.size == size; });
}

const std::vector<u32>& wheel_classes() {
  static const std::vector<u32> table = [] {
    std::vector<u32> classes;
    for (const Wheel& wheel : kWheels) {
      const auto first = static_cast<std::ptrdiff_t>(classes.size());
      for (u32 h = 0; h < wheel.size; ++h) {
        // 2 = (2^((p+1)/2))^2 is a square modulo a factor, which holds only for 1 and 7 modulo 8.
        const u32 q = 2 * h + 1;
        if ((q % 8 == 1 || q % 8 == 7) && std::gcd(q, wheel.size) == 1) classes.push_back(h);
      }
      std::stable_partition(classes.begin() + first, classes.end(), [](u32 h) { return h % 12 == 11; });
    }
    return classes;
  }();
  return table;
}

const std::vector<u32>& sieve_primes() {
  static const std::vector<u32> table = primes_between_as<u32>(3, kDeepestSieve);
  return table;
}

u32 inverse_modulo_wheels(u64 exponent) {
  constexpr u32 kLargest = kWheels.back().size;
  return inverse_modulo(exponent % kLargest, kLargest);
}

}  // namespace mersenne::gpu
