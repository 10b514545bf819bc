// Holds one search result against its unit. It keeps no state, so engine tests call it directly.
#pragma once

#include <bit>
#include <string>
#include <vector>

#include "core/base/errors.h"
#include "core/search/check/expectations.h"
#include "core/search/work_unit.h"

namespace mersenne {

// A prime factor of M_p at k = spans[span].k_first + offset.
struct SpanFactor {
  u32 span = 0;
  u64 offset = 0;

  friend constexpr auto operator<=>(const SpanFactor&, const SpanFactor&) = default;
};

// One kernel's near misses, over the pieces whose residues are spread evenly enough to predict them.
struct NearMissCount {
  const KernelSpec* kernel = nullptr;
  u64 seen = 0;
  Expectation expected;
};

std::string describe(const NearMissCount& count);

// Nothing else was wrong with the unit, so the units before it may have lost their factors unseen.
class MissedKnownDivisor : public Fault {
 public:
  using Fault::Fault;
};

struct CheckedUnit {
  std::string failure;              // empty if the result stands
  std::vector<SpanFactor> factors;  // ascending; without composite divisors and M_p itself
  std::vector<u64> ks_in_regions;   // of the factors that the runs found, in any order, and some twice
  u64 recomputed = 0;               // the matches that GMP recomputed
  std::vector<NearMissCount> near_misses;
  std::vector<u64> near_miss_marks;  // a hash of p and q for each that is counted
  bool has_repeats = false;          // some spans overlap
  double sample_seconds = 0;         // what sieving the sample again took

  // The fault is of a kind that earlier units may have had, and still passed.
  bool doubts_earlier_units = false;

  void mark_near_miss(u64 exponent, const UInt256& q) {
    near_miss_marks.push_back(q.low64() ^ std::rotl(exponent, 40));
  }
  bool passed() const { return failure.empty(); }
};

// Checks the pieces, the tally, every match, the number of near misses, the sieve's yield and the sample.
// With match_bits = 0 every tested candidate must be a match, so all residues are compared with GMP.
// An overflowed result fails.
CheckedUnit check_result(const WorkUnit& unit, const SearchResult& result);

// For a small result that has passed: does the whole search again, and finds fault unless `tested` is exact,
// every match survives the sieve and every surviving divisor is a match. Empty if all is well.
std::string compare_with_plain_search(const WorkUnit& unit, const SearchResult& result);

// Both checks. Gives the first failure.
std::string check_exhaustively(const WorkUnit& unit, const SearchResult& result);

}  // namespace mersenne
