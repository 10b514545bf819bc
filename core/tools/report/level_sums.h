// Bit level b holds the candidates with 2^(b-1) <= q < 2^b, so a range of k is a stretch of the axis log2(q).
// This adds up stretches by level, in constant time each, whatever their length.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "core/math/k_range.h"

namespace mersenne {

template <typename Value>
using ByLevel = std::array<Value, kCandidateBits + 1>;

inline unsigned level_of(u64 exponent, const UInt256& k) { return candidate_at(exponent, k).bit_width(); }

inline double bits_of(u64 exponent, const UInt256& k) {
  const double k_value = k.fits_u64() ? static_cast<double>(k.low64()) : k.to_double();
  return std::min<double>(std::log2(2 * static_cast<double>(exponent) * k_value + 1), kCandidateBits);
}

class LevelSums {
 public:
  void add(double from_bits, double to_bits) {
    add_edge(from_bits, 1);
    add_edge(to_bits, -1);
  }

  void add(const LevelSums& other) {
    for (std::size_t i = 0; i < steps_.size(); ++i) steps_[i] += other.steps_[i];
  }

  // A stretch through a whole level counts 1 there.
  ByLevel<double> by_level() const {
    constexpr double kRoundingNoise = 1e-5;
    ByLevel<double> sums{};
    double sum = 0;
    for (unsigned level = 1; level <= kCandidateBits; ++level) {
      sum += steps_[level - 1];
      sums[level] = sum > kRoundingNoise ? sum : 0;
    }
    return sums;
  }

 private:
  void add_edge(double bits, double sign) {
    const auto whole = static_cast<std::size_t>(bits);
    const double part = bits - static_cast<double>(whole);
    steps_[whole] += sign * (1 - part);
    steps_[whole + 1] += sign * part;
  }

  std::array<double, kCandidateBits + 2> steps_{};  // from each level's sum to the next
};

}  // namespace mersenne
