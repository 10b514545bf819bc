#include "core/scan/dispatcher.h"

#include <fmt/core.h>

#include <chrono>
#include <mutex>
#include <thread>
#include <utility>

#include "core/base/errors.h"
#include "core/base/notice.h"
#include "core/check/gmp_engine.h"
#include "core/scan/cost.h"
#include "core/scan/roster.h"
#include "core/scan/unit_runner.h"
#include "core/system/stop.h"

namespace mersenne {
namespace {

constexpr std::chrono::milliseconds kCollectPeriod{100};
// Leaves the rest of the two seconds that a stop may take for saving.
constexpr std::chrono::milliseconds kHaltGrace{800};
// A core does this in about the quarter second that a GPU takes to start.
constexpr double kBigJobPerCore = 0x1p28;
// No sound engine overflows on so little, so splitting further would never end in an answer.
constexpr double kTooSmallToOverflow = kSetUpCost + 256;

}  // namespace

// Shared with its threads, because a stop does not wait for one that is stuck in a driver or a compiler.
class Dispatcher::Workshop : public std::enable_shared_from_this<Workshop> {
  friend class Dispatcher;
  using Lock = std::unique_lock<std::mutex>;

 public:
  Workshop(std::optional<KernelFamily> family, unsigned cores)
      : cores_(cores), runner_(family), roster_(cores) {}

 private:
  // The functions that follow are called with the mutex held. Those that take the lock let go of it for a
  // while.

  void start_thread(void (Workshop::*body)(Lock&)) {
    threads_.emplace_back([self = shared_from_this(), body] {
      Lock lock(self->mutex_);
      try {
        ((*self).*body)(lock);
      } catch (...) {
        if (!lock) lock.lock();
        self->fail(std::current_exception());
      }
      --self->live_threads_;
      self->thread_ended_.notify_all();
    });
    ++live_threads_;
  }

  // There is a thread for each core and each device slot, so checks never keep a device waiting.
  void enlist(std::shared_ptr<SearchEngine> engine, EngineRole role) {
    const RosterEntry& entry = roster_.add(std::move(engine), role);
    for (unsigned i = 0; !entry.on_host && i < entry.slots; ++i) start_thread(&Workshop::serve);
    work_ready_.notify_all();
  }

  bool halted() {
    if (stop_requested()) halt();
    return deadline_.has_value();
  }

  void halt() {
    if (!deadline_) deadline_ = std::chrono::steady_clock::now() + kHaltGrace;
    work_ready_.notify_all();
  }

  void fail(std::exception_ptr failure) {
    if (!failure_) failure_ = std::move(failure);
    halt();
  }

  void call_latecomers() {
    if (!open_when_big_ || called_latecomers_ || halted()) return;
    called_latecomers_ = awaiting_latecomers_ = true;
    start_thread(&Workshop::start_latecomers);
  }

  void start_latecomers(Lock& lock) {
    lock.unlock();
    const EngineList engines = open_when_big_();
    lock.lock();
    for (const std::shared_ptr<SearchEngine>& engine : engines) {
      if (halted()) break;
      lock.unlock();
      const bool started = start_engine(*engine);
      lock.lock();
      if (started && !halted()) enlist(engine, EngineRole::Latecomer);
    }
    awaiting_latecomers_ = false;
    fail_if_stranded();
  }

  static bool start_engine(SearchEngine& engine) {
    try {
      engine.kernels();
      return true;
    } catch (const Fault& fault) {
      notice(fmt::format("{} did not start, and is left out: {}", engine.name(), fault.what()));
      return false;
    }
  }

  void fail_if_stranded() {
    for (const Work& work : queue_) {
      if (roster_.has_sound_engine(work.for_gmp())) continue;
      if (!work.for_gmp()) call_latecomers();
      if (!work.for_gmp() && awaiting_latecomers_) continue;
      fail(std::make_exception_ptr(
          Fault("no sound engine is left; only work that passed its checks was recorded")));
      return;
    }
  }

  void serve(Lock& lock) {
    while (!halted()) {
      RosterEntry* entry = nullptr;
      auto position = queue_.begin();
      while (position != queue_.end() && (entry = roster_.free_engine_for(*position)) == nullptr) ++position;
      if (entry == nullptr) {
        work_ready_.wait(lock);
        continue;
      }
      const bool for_gmp = position->for_gmp();
      double seconds_left = queue_.waiting_cost(for_gmp) / roster_.total_rate(for_gmp);
      // The fallback keeps its units short when a GPU is about to take over, which would have to wait for
      // them.
      if (entry->role == EngineRole::Fallback && (awaiting_latecomers_ || roster_.has_sound_latecomer()))
        seconds_left = 0;
      run(*entry, queue_.take(position, entry->sizer.unit_for(seconds_left)), lock);
    }
  }

  void run(RosterEntry& entry, Work work, Lock& lock) {
    ++entry.busy;
    ++running_units_;
    work_ready_.notify_one();
    lock.unlock();
    bool holds_slot = true;
    UnitOutcome outcome = runner_.run(*entry.engine, work, [&] {
      if (entry.on_host) return;  // the check needs the core too
      const Lock relock(mutex_);
      holds_slot = false;
      --entry.busy;
      work_ready_.notify_one();
    });
    lock.lock();
    if (holds_slot) --entry.busy;
    --running_units_;

    const std::shared_ptr<Round> round = work.round;
    if (outcome.failure.empty() && !entry.summary.retired) {
      accept(entry, work, std::move(outcome));
    } else {
      queue_again(entry, std::move(work), outcome);
    }
    if (--round->open_stretches == 0) round->finished.notify_one();
  }

  void accept(RosterEntry& entry, const Work& work, UnitOutcome outcome) {
    entry.sizer.measure(work.cost, outcome.seconds);
    Roster::count_success(entry, outcome.k_searched);
    ghz_days_ += outcome.ghz_days;
    // Only the last span of a stretch can go on in the queue.
    if (work.round->stop_at_factor && !outcome.factors.empty() &&
        outcome.factors.back().span == work.stretch.last_span) {
      queue_.drop_above(*work.round, outcome.factors.back());
    }
    work.round->searched.push_back({work.stretch, std::move(outcome.factors)});
  }

  void queue_again(RosterEntry& entry, Work work, const UnitOutcome& outcome) {
    std::optional<Work> half;
    if (outcome.overflowed && work.cost > kTooSmallToOverflow)
      half = cut_front(work, (work.cost + kSetUpCost) / 2);
    if (half) {
      Roster::count_overflow(entry);
    } else if (!outcome.failure.empty()) {
      Roster::count_failure(entry, outcome.failure);
      work.failed_on.push_back(&entry);
    }
    queue_.add(std::move(work));
    if (half) queue_.add(std::move(*half));
    fail_if_stranded();
    work_ready_.notify_all();
  }

  const unsigned cores_;
  UnitRunner runner_;
  std::function<EngineList()> open_when_big_;

  std::mutex mutex_;
  std::condition_variable work_ready_;
  std::condition_variable thread_ended_;
  std::vector<std::thread> threads_;
  unsigned live_threads_ = 0;
  Roster roster_;
  WorkQueue queue_;
  unsigned running_units_ = 0;
  double submitted_cost_ = 0;
  double ghz_days_ = 0;
  bool called_latecomers_ = false;
  bool awaiting_latecomers_ = false;
  std::optional<std::chrono::steady_clock::time_point> deadline_;  // set by halt()
  std::exception_ptr failure_;
};

Dispatcher::Dispatcher(const SearchEngines& engines, std::optional<KernelFamily> family, unsigned cores)
    : workshop_(std::make_shared<Workshop>(family, cores)) {
  Workshop& shop = *workshop_;
  const std::lock_guard lock(shop.mutex_);
  shop.open_when_big_ = engines.open_when_big;
  try {
    for (const std::shared_ptr<SearchEngine>& engine : engines.chosen)
      shop.enlist(engine, EngineRole::Chosen);
    if (engines.fallback) shop.enlist(engines.fallback, EngineRole::Fallback);
    shop.enlist(std::make_shared<GmpEngine>(cores), EngineRole::Gmp);
    for (unsigned i = 0; i < cores; ++i) shop.start_thread(&Workshop::serve);
  } catch (...) {
    shop.fail(std::current_exception());  // the destructor must still end the threads that did start
  }
}

Dispatcher::~Dispatcher() {
  Workshop& shop = *workshop_;
  std::unique_lock lock(shop.mutex_);
  shop.halt();
  const auto out_of_time = [&] {
    return stop_requested() && std::chrono::steady_clock::now() > *shop.deadline_;
  };
  while (shop.live_threads_ > 0 && !out_of_time()) shop.thread_ended_.wait_for(lock, kCollectPeriod);
  const bool all_ended = shop.live_threads_ == 0;
  lock.unlock();
  for (std::thread& thread : shop.threads_) all_ended ? thread.join() : thread.detach();
}

void Dispatcher::submit(const std::shared_ptr<Round>& round) {
  std::vector<Work> parts;
  const auto add_part = [&](u32 first, u32 end) {
    if (first < end) parts.push_back(make_work(round, {first, end - 1, 0, round->spans[end - 1].count}));
  };
  add_part(0, round->tuned_spans);
  add_part(round->tuned_spans, static_cast<u32>(round->spans.size()));

  Workshop& shop = *workshop_;
  const std::lock_guard lock(shop.mutex_);
  for (Work& part : parts) {
    if (!part.for_gmp()) shop.submitted_cost_ += part.cost;
    shop.queue_.add(std::move(part));
  }
  if (shop.submitted_cost_ > kBigJobPerCore * shop.cores_) shop.call_latecomers();
  shop.fail_if_stranded();
  shop.work_ready_.notify_one();
}

RoundState Dispatcher::collect(Round& round, std::vector<SearchedStretch>& searched) {
  Workshop& shop = *workshop_;
  std::unique_lock lock(shop.mutex_);
  const auto gave_up = [&] {
    return shop.halted() && (shop.running_units_ == 0 || std::chrono::steady_clock::now() > *shop.deadline_);
  };
  round.finished.wait_for(lock, kCollectPeriod, [&] { return round.open_stretches == 0 || gave_up(); });
  searched = std::exchange(round.searched, {});
  if (round.open_stretches == 0) return RoundState::Finished;
  return gave_up() ? RoundState::Halted : RoundState::Running;
}

void Dispatcher::halt() {
  const std::lock_guard lock(workshop_->mutex_);
  workshop_->halt();
}

void Dispatcher::rethrow_failure() const {
  const std::lock_guard lock(workshop_->mutex_);
  if (workshop_->failure_) std::rethrow_exception(workshop_->failure_);
}

double Dispatcher::rate() const {
  const std::lock_guard lock(workshop_->mutex_);
  return workshop_->roster_.total_rate(false);
}

void Dispatcher::add_to(ScanSummary& summary) const {
  const CheckTotals checks = workshop_->runner_.check_totals();
  summary.residues_recomputed = checks.recomputed;
  summary.segments_resieved = checks.samples;
  const std::lock_guard lock(workshop_->mutex_);
  summary.ghz_days = workshop_->ghz_days_;
  summary.engines = workshop_->roster_.summaries();
  for (const EngineSummary& engine : summary.engines) summary.k_searched += engine.k_searched;
}

}  // namespace mersenne
