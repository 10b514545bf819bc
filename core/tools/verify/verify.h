// Rechecks what a results file or a ledger claims, with GMP alone: every factor, a sample of the searched
// ranges, and the primality verdicts that are quick to repeat.
#pragma once

#include <functional>
#include <string>

#include "core/base/integers.h"
#include "core/base/run_context.h"
#include "core/io/input/results/omissions.h"

namespace mersenne {

inline constexpr u64 kDefaultSampleK = 50'000'000;  // a second or two of one core

struct VerifyRequest {
  std::string path;  // "-" is standard input
  u64 sample_k = kDefaultSampleK;
  u64 seed = 0;
  unsigned threads = 1;
  std::string column;  // of the exponents
};

struct VerifyReport {
  u64 rows = 0;  // or a ledger's exponents
  u64 factors = 0;
  u64 ranges_sampled = 0;
  u64 k_searched = 0;
  u64 verdicts = 0;  // that were repeated
  u64 composite_exponents = 0;
  u64 with_imports = 0;  // exponents of a ledger, whose imported claims are not checked
  u64 unchecked = 0;     // rows with a claim that gives no range to search, or would take too long to test
  u64 wrong = 0;
  u64 unreadable = 0;
  Omissions omissions;

  bool checked_anything() const { return factors + ranges_sampled + verdicts + composite_exponents > 0; }
};

// `on_problem` hears of each wrong or unreadable row. Throws UsageError if the file cannot be read as a
// whole, and Interrupted on a stop.
VerifyReport verify_file(const VerifyRequest& request, const RunContext& context,
                         const std::function<void(const std::string&)>& on_problem);

}  // namespace mersenne
