// The engines of one scan: which may take which work, how fast each is, and which have failed too often.
// Not thread-safe.
#pragma once

#include <list>
#include <memory>
#include <string_view>

#include "core/search/pipeline/scan_summary.h"
#include "core/search/pipeline/unit_queue.h"
#include "core/search/pipeline/unit_sizer.h"
#include "core/search/search_engine.h"

namespace mersenne {

enum class EngineRole { Chosen, LateGpu, Fallback, Gmp };

struct PooledEngine {
  std::shared_ptr<SearchEngine> engine;
  EngineRole role;
  bool on_host;  // its calls occupy cores
  unsigned slots;
  UnitSizer sizer;
  EngineSummary summary;
  unsigned busy = 0;
  double strikes = 0;
  bool has_overflowed = false;
};

class EnginePool {
 public:
  explicit EnginePool(unsigned cores) : cores_(cores) {}

  const PooledEngine& add(std::shared_ptr<SearchEngine> engine, EngineRole role);

  // The engine that should start on this work now, if any has a slot free.
  PooledEngine* free_engine_for(const QueuedUnit& work);
  bool has_sound_engine(bool for_gmp) const;
  bool has_sound_late_gpu() const;

  // Of the engines that take new work, in cost a second.
  double total_rate(bool for_gmp) const;

  // These two tell the user what they do.
  static void count_failure(PooledEngine& entry, std::string_view cause);
  static void count_overflow(PooledEngine& entry);
  static void count_success(PooledEngine& entry, double k_searched);

  std::vector<EngineSummary> summaries() const;

 private:
  bool takes_new_work(const PooledEngine& entry) const;

  unsigned cores_;
  std::list<PooledEngine> entries_;  // devices first
};

}  // namespace mersenne
