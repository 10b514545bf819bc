// Divisors of every length (data/known-answers.csv), and a test of one kernel that searches around them.
#pragma once

#include "core/search/search_engine.h"

namespace mersenne {

struct KnownDivisor {
  u64 exponent = 0;
  UInt256 q;
  bool prime = false;  // a kernel must report it either way, and the check must drop a composite

  UInt256 k() const { return q / (2 * exponent); }
};

// Ascending by q.
std::span<const KnownDivisor> known_divisors();

// A short span around a divisor, whose candidates all have its length. `draw` picks the place in it.
Span window_around(const KnownDivisor& divisor, u64 draw);

// Empty if each of the unit's known spans has a match at its divisor.
std::string check_known_spans(const WorkUnit& unit, const SearchResult& result);

struct KnownAnswerReport {
  std::string failure;  // empty if the kernel passed
  u64 divisors = 0;     // found
  u64 residues = 0;     // compared with GMP
};

// Up to this width, every residue is compared with GMP and the whole sieve with the plain one.
inline constexpr u64 kExhaustiveWindow = 1000;
inline constexpr size_t kAllWindows = ~size_t{0};

// Searches `window` k around each known divisor in the kernel's range, and at both ends of that range. Wider
// windows bring in larger wheels and deeper sieves; `most_windows` then picks a few divisors, evenly. Throws
// Fault on a device error.
KnownAnswerReport test_known_answers(SearchEngine& engine, const KernelSpec& kernel, u64 window,
                                     size_t most_windows = kAllWindows);

// Likewise through forms: the tile of each known point in the kernel's range, with near misses from a thin
// ring.
KnownAnswerReport test_known_points(SearchEngine& engine, const KernelSpec& kernel);

}  // namespace mersenne
