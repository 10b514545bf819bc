// Takes one unit through an engine and its checks, on the calling thread.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include "core/base/log.h"
#include "core/devices/recent_units.h"
#include "core/search/check/unit_checker.h"
#include "core/search/pipeline/unit_queue.h"

namespace mersenne {

struct UnitOutcome {
  std::string failure;        // why the unit does not count; empty if it does
  bool wrong_result = false;  // and not an error that the driver reported
  bool doubts_earlier_units = false;
  bool overflowed = false;
  bool abandoned = false;           // after a stop; it neither counts nor has failed
  double seconds = 0;               // that the engine took to answer
  std::vector<SpanFactor> factors;  // by the round's spans and offsets
  PassedUnit passed;
  u64 residues_recomputed = 0;
  bool sampled = false;
  double k_searched = 0;
  double ghz_days = 0;
};

// Thread-safe.
class UnitRunner {
 public:
  UnitRunner(std::optional<KernelFamily> family, std::shared_ptr<UnitChecker> checker, Log log)
      : family_(family), checker_(std::move(checker)), log_(std::move(log)) {}

  // `engine_done` is called between the search and the check, unless the engine threw.
  UnitOutcome run(SearchEngine& engine, const QueuedUnit& work, const std::function<void()>& engine_done);

 private:
  void tell_if_fp64_fell_back(SearchEngine& engine, const WorkUnit& unit, const SearchResult& result);

  std::optional<KernelFamily> family_;
  std::shared_ptr<UnitChecker> checker_;
  Log log_;
  std::atomic<bool> told_of_fallback_ = false;
};

}  // namespace mersenne
