// How far to search: a range of k, or a range of bit levels, which is another range of k for each exponent.
#pragma once

#include "core/math/k_range.h"

namespace mersenne {

inline constexpr u64 kDefaultLastK = 5'000'000;

class Depth {
 public:
  Depth() = default;

  // 2^low <= q < 2^high. Throws UsageError if low > high, or past 2^256.
  static Depth of_bits(u64 low, u64 high);
  // first <= k <= last, where a first of 0 is taken as 1. Throws UsageError if first > last.
  static Depth of_k(const UInt256& first, const UInt256& last);

  // It may be empty.
  static Depth of_range(const KRange& range) {
    Depth depth;
    depth.bounds_ = range;
    return depth;
  }

  // May be empty. Throws UsageError if this exponent's candidates would pass 2^256.
  KRange range_for(u64 exponent) const;

 private:
  bool in_bits_ = false;
  KRange bounds_{1, kDefaultLastK};
};

}  // namespace mersenne
