#include "core/search/pipeline/engine_pool.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <tuple>

namespace mersenne {
namespace {

bool serves(const PooledEngine& entry, bool for_gmp) {
  return entry.sound() && (entry.role == EngineRole::Gmp) == for_gmp;
}

// Failed work goes to another device, then to the CPU, and only then back to where it failed.
int turn_for_retry(const PooledEngine& entry, const QueuedUnit& work) {
  const auto failures = std::count(work.failed_on.begin(), work.failed_on.end(), &entry);
  return 2 * static_cast<int>(failures) + (entry.on_host || entry.role == EngineRole::Fallback ? 1 : 0);
}

}  // namespace

const PooledEngine& EnginePool::add(std::shared_ptr<SearchEngine> engine, EngineRole role) {
  const std::string name = engine->name();
  const bool on_host = role == EngineRole::Gmp || name == "cpu";
  const unsigned slots =
      std::max(1U, on_host ? std::min(engine->concurrency(), cores_) : engine->concurrency());
  return *entries_.insert(on_host ? entries_.end() : entries_.begin(),
                          {std::move(engine), role, on_host, slots, records_->of(name), {name}});
}

bool EnginePool::takes_new_work(const PooledEngine& entry) const {
  // A late GPU may spend seconds on building its kernels, so the fallback goes on until it has delivered.
  return entry.role != EngineRole::Fallback ||
         std::none_of(entries_.begin(), entries_.end(), [](const PooledEngine& other) {
           const bool delivers = other.role == EngineRole::LateGpu && other.summary.units > 0;
           return other.sound() && (other.role == EngineRole::Chosen || delivers);
         });
}

PooledEngine* EnginePool::free_engine_for(const QueuedUnit& work) {
  const bool for_gmp = work.for_gmp();
  unsigned busy_cores = 0;
  int first_turn = std::numeric_limits<int>::max();
  for (const PooledEngine& entry : entries_) {
    if (entry.on_host) busy_cores += entry.busy;
    if (serves(entry, for_gmp)) first_turn = std::min(first_turn, turn_for_retry(entry, work));
  }
  for (PooledEngine& entry : entries_) {
    if (!serves(entry, for_gmp) || entry.busy == entry.slots || entry.being_timed ||
        (entry.on_host && busy_cores == cores_))
      continue;
    if (work.failed_on.empty() ? takes_new_work(entry) : turn_for_retry(entry, work) == first_turn)
      return &entry;
  }
  return nullptr;
}

PooledEngine* EnginePool::leading_engine() {
  const auto rank = [](const PooledEngine& entry) {
    return std::tuple(entry.role != EngineRole::Fallback, !entry.on_host, entry.slots * entry.speed().rate());
  };
  PooledEngine* leader = nullptr;
  for (PooledEngine& entry : entries_) {
    if (serves(entry, false) && (leader == nullptr || rank(entry) > rank(*leader))) leader = &entry;
  }
  return leader;
}

bool EnginePool::has_sound_engine(bool for_gmp) const {
  return std::any_of(entries_.begin(), entries_.end(),
                     [&](const PooledEngine& entry) { return serves(entry, for_gmp); });
}

bool EnginePool::has_sound_late_gpu() const {
  return std::any_of(entries_.begin(), entries_.end(), [](const PooledEngine& entry) {
    return entry.role == EngineRole::LateGpu && entry.sound();
  });
}

double EnginePool::total_rate(bool for_gmp) const {
  double rate = 0;
  for (const PooledEngine& entry : entries_) {
    if (serves(entry, for_gmp) && takes_new_work(entry)) rate += entry.slots * entry.speed().rate();
  }
  return rate;
}

std::vector<EngineSummary> EnginePool::summaries() const {
  std::vector<EngineSummary> used;
  for (const PooledEngine& entry : entries_) {
    if (entry.summary.units + entry.summary.failures == 0) continue;
    used.push_back(entry.summary);
    used.back().retired = !entry.sound();
  }
  return used;
}

}  // namespace mersenne
