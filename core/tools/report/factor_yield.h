// Holds the factors found against those expected: a check on "no factor" that needs no second search.
//
// Factors of one 2^p - 1 fall like a Poisson process, with ln(b / a) expected between 2^a and 2^b. So level b
// takes 1 / b of the exponents that reach it unfactored. Each exponent is watched through exactly what was
// searched, up to its smallest known factor. That keeps the expectation fair for partial levels, for gaps,
// and whether or not the search went on after a factor.
#pragma once

#include <vector>

#include "core/ledger/ledger_entry.h"
#include "core/tools/report/level_sums.h"

namespace mersenne {

// Below this k a level has so few candidates that their residues decide, and not the average.
inline constexpr u64 kFirstComparedK = 256;

struct Yield {
  double watched = 0;  // exponents, each counted by the part of the level that was searched
  double expected = 0;
  u64 found = 0;
  u64 passed_over = 0;  // smallest factors that came from an import or P-1, and that no search reached

  double deviation() const { return std::sqrt(expected); }
  // With fewer than this many, a shortfall is one that chance and the rule's own error cannot explain.
  double least_plausible() const;
  bool falls_short() const { return static_cast<double>(found + passed_over) < least_plausible(); }
  bool is_sifted() const { return !falls_short() && static_cast<double>(found) < least_plausible(); }
};

class FactorYield {
 public:
  void add(const LedgerEntry& entry);

  ByLevel<Yield> by_level() const;
  Yield total() const;

 private:
  LevelSums watched_;
  LevelSums exposure_;  // in parts of each level's ln(b / (b - 1))
  ByLevel<u64> found_{};
  ByLevel<u64> passed_over_{};
  std::vector<unsigned> unreached_levels_;  // of the factors since the last exponent that was searched
};

}  // namespace mersenne
