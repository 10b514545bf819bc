// A set of k, held as ascending ranges. Ranges that overlap or touch are joined, in whatever order they come.
#pragma once

#include <span>
#include <vector>

#include "core/math/k_range.h"

namespace mersenne {

class KRangeSet {
 public:
  void add(const KRange& range);
  void remove(const KRange& range);
  void clear() { ranges_.clear(); }

  bool empty() const { return ranges_.empty(); }
  std::span<const KRange> ranges() const { return ranges_; }

  // The range that holds k, or null.
  const KRange* find(const UInt256& k) const;
  bool covers(const KRange& range) const;
  // The parts of `range` that are not in the set, ascending.
  std::vector<KRange> gaps_in(const KRange& range) const;

  friend bool operator==(const KRangeSet&, const KRangeSet&) = default;

 private:
  std::vector<KRange> ranges_;
};

}  // namespace mersenne
