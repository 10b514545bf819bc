#include "core/tools/bench/search_log.h"

#include <algorithm>
#include <chrono>

namespace mersenne::bench {
namespace {

class LoggedEngine final : public SearchEngine {
 public:
  LoggedEngine(std::shared_ptr<SearchEngine> engine, std::shared_ptr<SearchLog> log)
      : engine_(std::move(engine)), log_(std::move(log)) {}

  std::string name() const override { return engine_->name(); }
  std::span<const KernelSpec> kernels() override { return engine_->kernels(); }
  unsigned concurrency() const override { return engine_->concurrency(); }
  double unit_seconds() const override { return engine_->unit_seconds(); }

  SearchResult search(const WorkUnit& unit) override {
    const double start = now_in_seconds();
    SearchResult result = engine_->search(unit);
    double k_count = 0;
    for (const Span& span : unit.asked_spans())
      k_count += static_cast<double>(span.count) * (span.last_quarter ? kLastQuarterShare : 1);
    for (const RegionRun& run : unit.runs) {
      const FormPart part{{run.ring.first_k, run.ring.last_k}, {1, run.regions.size()}};
      if (!run.spot) k_count += part.k_done(run.ring.exponent) / kForms.size();
    }
    // The checker sets fewer match bits for all work. What it has not prepared only tests or times the
    // engine.
    const bool is_work = unit.kernel == nullptr && unit.match_bits < 32;
    if (is_work && !result.overflowed) log_->add({start, now_in_seconds()}, k_count);
    return result;
  }

 private:
  std::shared_ptr<SearchEngine> engine_;
  std::shared_ptr<SearchLog> log_;
};

}  // namespace

double now_in_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void SearchLog::add(Window time, double k_count) {
  const std::lock_guard lock(mutex_);
  entries_.push_back({time, k_count});
}

Window SearchLog::extent() const {
  const std::lock_guard lock(mutex_);
  Window all = entries_.empty() ? Window{} : entries_.front().time;
  for (const Entry& entry : entries_)
    all = {std::min(all.start, entry.time.start), std::max(all.end, entry.time.end)};
  return all;
}

double SearchLog::k_within(Window window) const {
  const std::lock_guard lock(mutex_);
  double total = 0;
  for (const auto& [time, k_count] : entries_) {
    const Window overlap{std::max(time.start, window.start), std::min(time.end, window.end)};
    if (overlap.seconds() > 0) total += k_count * overlap.seconds() / time.seconds();
  }
  return total;
}

std::shared_ptr<SearchEngine> with_log(std::shared_ptr<SearchEngine> engine,
                                       const std::shared_ptr<SearchLog>& log) {
  return std::make_shared<LoggedEngine>(std::move(engine), log);
}

}  // namespace mersenne::bench
