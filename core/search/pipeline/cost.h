// Work is measured in k: a range costs its length, plus a fixed amount for setting it up.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/math/k_range.h"

namespace mersenne {

// Sieve roots and bookkeeping for one exponent take about as long as searching this many k.
inline constexpr u64 kSetUpCost = 16'384;

// Above this exponent, the square root of M_p lies beyond every candidate.
inline constexpr u64 kLargestExponentWithRoot = 2 * kCandidateBits;

// What a prime exponent costs if no factor ends its search early.
inline double full_cost(u64 exponent, const KRange& range) {
  double length = range.size().to_double();
  if (exponent <= kLargestExponentWithRoot) {
    // Only exact operations, so that the shards of a scan agree on every machine.
    length =
        std::min(length, std::ldexp(1.0, static_cast<int>(exponent / 2)) / static_cast<double>(exponent));
  }
  return kSetUpCost + length;
}

// Roughly: p squarings of p bits.
inline double full_proof_cost(u64 exponent) {
  return static_cast<double>(exponent) * static_cast<double>(exponent);
}

}  // namespace mersenne
