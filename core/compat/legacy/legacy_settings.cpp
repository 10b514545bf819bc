#include "core/compat/legacy/legacy_settings.h"

#include <algorithm>

#include "core/compat/legacy/cycle_table.h"

namespace mersenne {

Depth LegacySettings::depth_for(u64 exponent) const {
  KRange range = k_range;
  if (mode == "divisor") range.last = std::max<UInt256>(range.last, (kCycleTableLimit - 1) / (2 * exponent));
  return range.empty() ? Depth::of_bits(0, 0) : Depth::of_k(range.first, range.last);
}

}  // namespace mersenne
