// Candidates for factors of 2^p - 1 are q = 2kp + 1, and every range of them is a range of k.
#pragma once

#include "core/base/uint256.h"

namespace mersenne {

inline constexpr u64 kExponentLimit = u64{1} << 63;  // 2 <= p < 2^63
inline constexpr unsigned kCandidateBits = 256;      // q < 2^256

// first <= k <= last. It is empty when last < first.
struct KRange {
  UInt256 first;
  UInt256 last;

  constexpr bool empty() const { return last < first; }
  constexpr bool contains(const UInt256& k) const { return first <= k && k <= last; }
  constexpr UInt256 size() const { return empty() ? UInt256{} : last - first + 1; }
  friend constexpr bool operator==(const KRange&, const KRange&) = default;
};

constexpr UInt256 candidate_at(u64 exponent, const UInt256& k) { return k * (2 * exponent) + 1; }

// The largest k whose candidate is below 2^bits, for bits <= 256; 0 if there is none.
inline UInt256 last_k_below(u64 exponent, unsigned bits) {
  return bits == 0 ? UInt256{} : (UInt256::power_of_two(bits) - 2) / (2 * exponent);
}

// The k with 2^low_bits <= q < 2^high_bits.
inline KRange k_range_of_bits(u64 exponent, unsigned low_bits, unsigned high_bits) {
  return {last_k_below(exponent, low_bits) + 1, last_k_below(exponent, high_bits)};
}

}  // namespace mersenne
