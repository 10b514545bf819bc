// Stands on both sides of every search: prepare(), SearchEngine::search(), check(). It remembers, for each
// engine, which kernels have passed their known answers, how many near misses they gave, and what samples
// cost.
#pragma once

#include <memory>

#include "core/search/check/result_check.h"
#include "core/search/search_engine.h"

namespace mersenne {

struct CheckTotals {
  u64 units = 0;
  u64 failures = 0;
  u64 recomputed = 0;  // hits and near misses
  u64 samples = 0;     // segments sieved again
  u64 kernels = 0;     // that passed their known answers
};

// Thread-safe. Engines are told apart by address, and must outlive their use here.
class UnitChecker {
 public:
  UnitChecker();
  ~UnitChecker();

  // Sets match_bits and sample_seed, and adds a known divisor for each kernel that the spans or a run need.
  // Call it again before each retry, and after a split. First it puts known answers through each kernel that
  // the unit needs and that is new on this engine. Throws WrongResult, each time, if one gives a wrong
  // answer.
  void prepare(SearchEngine& engine, WorkUnit& unit);

  // A unit whose check has a failure must not be recorded. Split an overflowed unit before coming here. The
  // factors are those of the asked spans.
  CheckedUnit check(SearchEngine& engine, const WorkUnit& unit, const SearchResult& result);

  CheckTotals totals() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mersenne
