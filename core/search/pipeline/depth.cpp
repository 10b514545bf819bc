#include "core/search/pipeline/depth.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/errors.h"

namespace mersenne {

Depth Depth::of_bits(u64 low, u64 high) {
  if (high > kCandidateBits) {
    throw UsageError(fmt::format("{} bits is past the limit of {}", high, kCandidateBits));
  }
  if (low > high) throw UsageError(fmt::format("the bit levels run backwards, from {} to {}", low, high));
  Depth depth;
  depth.in_bits_ = true;
  depth.bounds_ = {low, high};
  return depth;
}

Depth Depth::of_k(const UInt256& first, const UInt256& last) {
  if (first > last) {
    throw UsageError(fmt::format("k runs backwards, from {} to {}", first.to_string(), last.to_string()));
  }
  Depth depth;
  depth.bounds_ = {std::max<UInt256>(first, 1), last};
  return depth;
}

KRange Depth::range_for(u64 exponent) const {
  if (in_bits_) return k_range_of_bits(exponent, bounds_.first.low64(), bounds_.last.low64());
  // 2p < 2^64, so a k of 192 bits is safe for every exponent.
  if (bounds_.last.bit_width() > kCandidateBits - 64 &&
      bounds_.last > last_k_below(exponent, kCandidateBits)) {
    throw UsageError(fmt::format("at k = {}, the candidates of exponent {} are past the limit of 2^{}",
                                 bounds_.last.to_string(), exponent, kCandidateBits));
  }
  return bounds_;
}

}  // namespace mersenne
