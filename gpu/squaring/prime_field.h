// The fields of the integer transform, on the host: Gaussian integers modulo a prime.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/base/integers.h"
#include "kernels/squaring/integer/layout.h"

namespace mersenne::gpu {

using TransformPrimes = std::array<u32, TRANSFORM_PRIMES>;

// The largest primes below 2^28 that are 1 less than a multiple of `points`. Some long transforms lack three.
std::optional<TransformPrimes> transform_primes(u32 points);

// Numbers are plain residues, from 0.
class GaussianField {
 public:
  struct Element {
    u64 re;
    u64 im;
  };

  // For a transform of so many words. Half of them is a multiple of 8 that divides prime + 1.
  GaussianField(u32 prime, u32 words);

  u32 prime() const { return static_cast<u32>(prime_); }
  u64 times(u64 a, u64 b) const { return a * b % prime_; }
  u64 power(u64 base, u64 exponent) const;
  u64 inverse(u64 a) const { return power(a % prime_, prime_ - 2); }
  u64 negated(u64 a) const { return (prime_ - a) % prime_; }
  u64 root_of_two() const;  // of that order

  // As exp(-2 pi i index / order), for an order that divides the words.
  Element root(u64 index, u64 order) const;

  // What the kernels read.
  i32 in_montgomery_form(u64 a) const { return centred((a << 32) % prime_); }
  Gaussian in_montgomery_form(Element a) const {
    return {in_montgomery_form(a.re), in_montgomery_form(a.im)};
  }
  PrimeField constants(u32 odd_radix) const;

 private:
  i32 centred(u64 a) const { return static_cast<i32>(a) - static_cast<i32>(a > prime_ / 2 ? prime_ : 0); }
  Element times(Element a, Element b) const;
  Element power(Element base, u64 exponent) const;
  Element find_root() const;

  u64 prime_;
  u64 words_;
  // The powers of the root of that order, by their low and their high bits.
  std::vector<Element> fine_roots_;
  std::vector<Element> coarse_roots_;
};

}  // namespace mersenne::gpu
