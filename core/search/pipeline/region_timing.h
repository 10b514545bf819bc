// Measures on an engine whether forms pay for ranges of one shape.
#pragma once

#include <optional>
#include <tuple>

#include "core/search/search_engine.h"

namespace mersenne {

// Ranges with the same shape have regions of about the same size, rings as thick, and the same kernels.
using RangeShape = std::tuple<int, int, unsigned>;
RangeShape shape_of(u64 exponent, const KRange& range);

// What was measured for one shape.
struct RegionTiming {
  double seconds_a_k = 0;             // by classes
  std::optional<double> region_time;  // see SieveChoice; measured once a range is long enough

  bool is_worth_tables(const KRange& range) const;
  bool needs_measuring(const KRange& range) const {
    return seconds_a_k == 0 || (!region_time && is_worth_tables(range));
  }

  // Takes some tens of milliseconds, in which the engine must do nothing else. Throws what it throws.
  void measure(SearchEngine& engine, bool on_host, unsigned slots, std::optional<KernelFamily> family,
               u64 exponent, const KRange& range);
};

}  // namespace mersenne
