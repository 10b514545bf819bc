// Takes one piece of work through an engine and its checks, on the calling thread.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include "core/search/check/unit_checker.h"
#include "core/search/pipeline/unit_queue.h"

namespace mersenne {

struct UnitOutcome {
  std::string failure;  // why the unit does not count; empty if it does
  bool overflowed = false;
  double seconds = 0;               // that the engine took to answer
  std::vector<SpanFactor> factors;  // by the round's spans and offsets
  double k_searched = 0;
  double ghz_days = 0;
};

// Thread-safe.
class UnitRunner {
 public:
  explicit UnitRunner(std::optional<KernelFamily> family) : family_(family) {}

  // `engine_done` is called between the search and the check, unless the engine threw.
  UnitOutcome run(SearchEngine& engine, const QueuedUnit& work, const std::function<void()>& engine_done);

  CheckTotals check_totals() const { return checker_.totals(); }

 private:
  void tell_if_fp64_fell_back(SearchEngine& engine, const WorkUnit& unit, const SearchResult& result);

  std::optional<KernelFamily> family_;
  UnitChecker checker_;
  std::atomic<bool> told_of_fallback_ = false;
};

}  // namespace mersenne
