// EvenPerfectBitScanner's filters on the bits of an exponent. They have no mathematical basis, and drop 17
// and 521: a skipped exponent is left undecided.
#pragma once

#include <optional>
#include <string>
#include <unordered_set>

#include "core/base/integers.h"
#include "core/base/run_context.h"

namespace mersenne {

struct SkipFilters {
  struct ZeroRule {
    double share = 1;  // skips when more of the bits than this are zero,
    u64 run = 0;       // and at least so many zeros stand in a row
  };
  std::optional<ZeroRule> zero_hard;
  std::optional<ZeroRule> zero_conjunction;

  std::optional<std::unordered_set<u64>> blacklist;
  u64 largest_blacklisted = ~u64{0};
  bool blacklist_only_last_7 = true;

  bool any() const { return zero_hard || zero_conjunction || blacklist; }
  bool skips(u64 exponent) const;
};

// The numbers whose bit run lengths, from the top, are a line of the file: `1-3-1` is 17. A line may also be
// `"[1, 3, 1]",composite,count,flag`, which counts unless the flag is True. Throws UsageError with the line.
std::unordered_set<u64> read_run_length_blacklist(const std::string& path, const RunContext& context);

}  // namespace mersenne
