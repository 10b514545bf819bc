#include "core/search/check/plain_sieve.h"

#include <algorithm>
#include <span>
#include <utility>

#include "core/base/big_integer.h"
#include "core/math/k_range.h"
#include "core/math/primes.h"
#include "core/math/small_modulus.h"

namespace mersenne {
namespace {

// By Euclid's algorithm, for 0 < value < prime.
u64 inverse_modulo(u32 value, u32 prime) {
  i64 previous = 0;
  i64 current = 1;
  for (u32 a = prime, b = value; b > 1; a = std::exchange(b, a % b)) {
    previous = std::exchange(current, previous - i64{a / b} * current);
  }
  return current < 0 ? current + prime : current;
}

template <typename Visit>
void for_odd_primes_up_to(u32 limit, const Visit& visit) {
  for (const u32 prime : small_odd_primes()) {
    if (prime > limit) return;
    visit(prime);
  }
  for (const u64 prime : primes_between(kSmallPrimeLimit, limit)) visit(prime);
}

}  // namespace

const std::vector<u32>& small_odd_primes() {
  static const std::vector<u32> primes = primes_between_as<u32>(3, kSmallPrimeLimit);
  return primes;
}

bool is_searched_class(u64 exponent, const UInt256& k, u32 wheel, bool last_quarter) {
  const u64 q = 2 * (k % wheel) * (exponent % wheel) + 1;  // right modulo twice the wheel
  if (q % 8 == 3 || q % 8 == 5 || (last_quarter && q % 24 != 23)) return false;
  for (const u32 prime : {3, 5, 7, 11}) {
    if (wheel % prime == 0 && q % prime == 0) return false;
  }
  return true;
}

bool has_small_factor(const UInt256& q, u32 limit) {
  const auto primes_up_to = [](u32 most) {
    return std::ranges::upper_bound(small_odd_primes(), most) - small_odd_primes().begin();
  };
  constexpr u32 kLargestTried = 4096;
  static const std::vector<mpz_class> products = [&] {
    std::vector<mpz_class> list{1};
    for (const u32 prime : std::span(small_odd_primes()).first(primes_up_to(kLargestTried)))
      list.emplace_back(list.back() * prime);
    return list;
  }();
  return gcd(to_mpz(q), products[primes_up_to(std::min(limit, kLargestTried))]) != 1;
}

std::vector<u8> plain_sieve(u64 exponent, const UInt256& k_first, u32 step, u32 count, u32 limit) {
  std::vector<u8> survives(count, 1);
  const UInt256 first = candidate_at(exponent, k_first);
  const UInt256 stride = UInt256{2 * exponent} * step;
  for_odd_primes_up_to(limit, [&](u64 prime) {
    const u64 shortfall = (prime - first % prime) % prime;
    const u64 gain = stride % prime;
    if (gain == 0) {
      if (shortfall == 0) survives.assign(count, 0);
      return;
    }
    for (u64 i = shortfall * inverse_modulo(gain, prime) % prime; i < count; i += prime) survives[i] = 0;
  });
  return survives;
}

std::vector<u8> plain_sieve(const Ring& ring, const Region& region, Cell corner, TileShape tile, u32 limit) {
  const Form& form = *ring.form;
  const auto x_stride = static_cast<i64>(ring.exponent * form.x_step);
  const auto y_stride = static_cast<i64>(ring.exponent * form.y_step);
  const i64 first_x = region.x + x_stride * corner.i;
  const i64 first_y = region.y + y_stride * corner.j;
  const u128 low = candidate_at(ring.exponent, ring.first_k).low128();
  const u128 high = candidate_at(ring.exponent, ring.last_k).low128();
  const auto square = [](i64 value) { return u128(std::abs(value)) * std::abs(value); };
  std::vector<u8> survives;
  for (u32 j = 0; j < tile.height; ++j) {
    for (u32 i = 0; i < tile.width; ++i) {
      const u128 q = square(first_x + x_stride * i) + form.d * square(first_y + y_stride * j);
      survives.push_back(low <= q && q <= high ? 1 : 0);
    }
  }
  for_odd_primes_up_to(limit, [&](u64 prime) {
    if (x_stride % prime == 0) return;
    const auto reduced = [prime](i64 value) {
      return static_cast<u64>(value % static_cast<i64>(prime) + prime) % prime;
    };
    const u64 over_stride = inverse_modulo(x_stride % prime, prime);
    // With no root, 0 stands in for one, and serves in the rows where the prime divides y.
    const u64 root = small_square_root(reduced(-i64{form.d}), prime).value_or(0);
    for (u32 j = 0; j < tile.height; ++j) {
      const u64 y = reduced(first_y + y_stride * j);
      for (const u64 x : {root * y % prime, prime - root * y % prime}) {
        if ((x * x + form.d * y * y) % prime != 0) continue;
        for (u64 i = (x + reduced(-first_x)) * over_stride % prime; i < tile.width; i += prime)
          survives[j * u64{tile.width} + i] = 0;
      }
    }
  });
  return survives;
}

}  // namespace mersenne
