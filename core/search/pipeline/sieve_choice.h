// Whether a range is searched by classes or through forms. No row depends on it.
#pragma once

#include <functional>

#include "core/math/k_range.h"

namespace mersenne {

enum class SieveMode { Auto, Classes, Forms };

struct SieveChoice {
  SieveMode mode = SieveMode::Classes;
  // For Auto: the measured time of a range's regions over that of the whole range by classes. Infinite where
  // the range is too short to be worth their tables.
  std::function<double(u64 exponent, const KRange& range)> region_time;

  // Without measuring. If not, forms are not taken for a range that is untouched.
  bool may_take_forms(u64 exponent, const KRange& range) const;
  // Given what shares of the range's regions and of its last quarter are left.
  bool takes_forms(u64 exponent, const KRange& range, double regions_left, double quarter_left) const;

  // The end of the part of the range that should be searched first, and in one way.
  UInt256 first_part_end(u64 exponent, KRange range) const;
};

}  // namespace mersenne
