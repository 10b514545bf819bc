// The engines of one scan: which may take which work, by their roles and by their devices' records.
// Not thread-safe.
#pragma once

#include <list>
#include <memory>
#include <string_view>

#include "core/devices/device_record.h"
#include "core/search/pipeline/scan_summary.h"
#include "core/search/pipeline/unit_queue.h"
#include "core/search/search_engine.h"

namespace mersenne {

enum class EngineRole { Chosen, LateGpu, Fallback, Gmp };

struct PooledEngine {
  std::shared_ptr<SearchEngine> engine;
  EngineRole role;
  bool on_host;  // its calls occupy cores
  unsigned slots;
  std::shared_ptr<DeviceRecord> record;
  EngineSummary summary;
  unsigned busy = 0;
  bool has_overflowed = false;
  bool being_timed = false;  // it gets no units meanwhile

  bool sound() const { return record->takes(WorkKind::Search); }
  UnitSizer speed() const { return record->search_speed(engine->unit_seconds()); }
};

class EnginePool {
 public:
  EnginePool(unsigned cores, std::shared_ptr<DeviceRecords> records)
      : cores_(cores), records_(std::move(records)) {}

  const PooledEngine& add(std::shared_ptr<SearchEngine> engine, EngineRole role);

  // The engine that should start on this work now, if any has a slot free.
  PooledEngine* free_engine_for(const QueuedUnit& work);
  // The fastest tuned engine that takes new work; a GPU before the CPU. Null if there is none.
  PooledEngine* leading_engine();

  bool has_sound_engine(bool for_gmp) const;
  bool has_sound_late_gpu() const;

  // Of the engines that take new work, in cost a second.
  double total_rate(bool for_gmp) const;

  std::vector<EngineSummary> summaries() const;

 private:
  bool takes_new_work(const PooledEngine& entry) const;

  unsigned cores_;
  std::shared_ptr<DeviceRecords> records_;
  std::list<PooledEngine> entries_;  // devices first
};

}  // namespace mersenne
