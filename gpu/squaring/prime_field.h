// The fields of the integer transform, on the host: Gaussian integers modulo a prime.
#pragma once

#include <array>
#include <vector>

#include "core/base/integers.h"
#include "kernels/squaring/integer/layout.h"

namespace mersenne::gpu {

// The only primes below 2^28 with roots of unity of this order. A transform with two takes the first two.
inline constexpr std::array<u32, MOST_PRIMES> kTransformPrimes{(31 << 23) - 1, (25 << 23) - 1,
                                                               (13 << 23) - 1};
inline constexpr u32 kLargestRootOrder = 1 << 24;

// Numbers are plain residues, from 0.
class GaussianField {
 public:
  struct Element {
    u64 re;
    u64 im;
  };

  explicit GaussianField(u32 prime);

  u64 times(u64 a, u64 b) const { return a * b % prime_; }
  u64 power(u64 base, u64 exponent) const;
  u64 inverse(u64 a) const { return power(a % prime_, prime_ - 2); }
  u64 negated(u64 a) const { return (prime_ - a) % prime_; }
  u64 root_of_two(u64 order) const;  // for a power of two

  Element times(Element a, Element b) const;
  // As exp(-2 pi i index / order), for a power of two up to kLargestRootOrder.
  Element root(u64 index, u64 order) const;

  // What the kernels read.
  i32 in_montgomery_form(u64 a) const;
  Gaussian in_montgomery_form(Element a) const {
    return {in_montgomery_form(a.re), in_montgomery_form(a.im)};
  }
  PrimeField constants() const;

 private:
  Element power(Element base, u64 exponent) const;

  u64 prime_;
  // The largest root's powers, by their low and their high bits.
  std::vector<Element> fine_roots_;
  std::vector<Element> coarse_roots_;
};

const GaussianField& transform_field(u32 index);

}  // namespace mersenne::gpu
