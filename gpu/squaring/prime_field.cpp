#include "gpu/squaring/prime_field.h"

#include <gmpxx.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "core/base/big_integer.h"

namespace mersenne::gpu {
namespace {

constexpr u32 kFineRoots = 1 << 9;
constexpr u32 kLeastPrime = 1 << 24;  // for the bound of reduced()

std::optional<TransformPrimes> find_primes(u32 points) {
  TransformPrimes primes{};
  size_t found = 0;
  for (u32 multiple = (1U << PRIME_BITS) / points * points; multiple > kLeastPrime; multiple -= points) {
    if (mpz_probab_prime_p(mpz_class(multiple - 1).get_mpz_t(), 1) != 0)
      primes[found++] = multiple - 1;  // sure below 2^64
    if (found == primes.size()) return primes;
  }
  return std::nullopt;
}

}  // namespace

std::optional<TransformPrimes> transform_primes(u32 points) {
  static std::mutex mutex;
  static std::map<u32, std::optional<TransformPrimes>> known;
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = known.try_emplace(points);
  if (is_new) entry->second = find_primes(points);
  return entry->second;
}

GaussianField::GaussianField(u32 prime, u32 words) : prime_(prime), words_(words) {
  const Element root = find_root(), coarse = power(root, kFineRoots);
  fine_roots_ = coarse_roots_ = {{1, 0}};
  while (fine_roots_.size() < kFineRoots) fine_roots_.push_back(times(fine_roots_.back(), root));
  while (coarse_roots_.size() * kFineRoots < words)
    coarse_roots_.push_back(times(coarse_roots_.back(), coarse));
}

// The field's group is cyclic. The root's order must lose none of the length's prime factors, and a quarter
// turn must be -i. Its even powers have orders that divide prime + 1, and so the norm 1.
GaussianField::Element GaussianField::find_root() const {
  for (u64 re = 1;; ++re) {
    const Element root = power(Element{re, 1}, (prime_ * prime_ - 1) / words_);
    const auto loses = [&](u64 factor) {
      return words_ % factor == 0 && power(root, words_ / factor).re == 1 &&
             power(root, words_ / factor).im == 0;
    };
    if (power(root, words_ / 4).im == prime_ - 1 && std::ranges::none_of(std::array{3, 5, 7}, loses))
      return root;
  }
}

u64 GaussianField::power(u64 base, u64 exponent) const {
  u64 result = 1;
  for (; exponent > 0; exponent /= 2, base = times(base, base)) {
    if (exponent % 2 == 1) result = times(result, base);
  }
  return result;
}

// 2 is a square, so its order divides (prime - 1) / 2, which has no factor in common with prime + 1.
u64 GaussianField::root_of_two() const {
  mpz_class exponent = static_cast<u32>(words_);
  mpz_invert(exponent.get_mpz_t(), exponent.get_mpz_t(), mpz_class(prime() / 2).get_mpz_t());
  return power(2, to_uint256(exponent).low64());
}

GaussianField::Element GaussianField::times(Element a, Element b) const {
  return {(a.re * b.re + a.im * (prime_ - b.im)) % prime_, (a.re * b.im + a.im * b.re) % prime_};
}

GaussianField::Element GaussianField::power(Element base, u64 exponent) const {
  Element result{1, 0};
  for (; exponent > 0; exponent /= 2, base = times(base, base)) {
    if (exponent % 2 == 1) result = times(result, base);
  }
  return result;
}

GaussianField::Element GaussianField::root(u64 index, u64 order) const {
  const u64 exponent = index % order * (words_ / order);
  return times(coarse_roots_[exponent / kFineRoots], fine_roots_[exponent % kFineRoots]);
}

PrimeField GaussianField::constants(u32 odd_radix) const {
  u32 inverse_of_prime = prime();  // right in 3 bits, and each step of Newton's doubles that
  for (int step = 0; step < 4; ++step) inverse_of_prime *= 2 - prime() * inverse_of_prime;
  const i32 root_half = centred(root(1, 8).re);
  PrimeField field{.minus_prime = -static_cast<i32>(prime_),
                   .inverse = static_cast<i32>(inverse_of_prime),
                   .reciprocal = static_cast<i32>((u64{1} << 40) / prime_),
                   .root_half = root_half,
                   .root_half_quotient = static_cast<i32>(std::llround(std::ldexp(root_half, 32) / prime())),
                   .minus_quarter = in_montgomery_form(negated(inverse(4)))};
  for (u32 j = 0; j < ODD_ANGLES; ++j) {
    field.cosines[j] = in_montgomery_form(root(j + 1, odd_radix).re);
    field.sines[j] = in_montgomery_form(negated(root(j + 1, odd_radix).im));
  }
  return field;
}

}  // namespace mersenne::gpu
