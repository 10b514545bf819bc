#include "apps/runs/proof_batch.h"

#include <fmt/core.h>

#include <atomic>
#include <map>
#include <thread>

#include "apps/console.h"
#include "apps/progress.h"
#include "core/base/errors.h"
#include "core/system/stop.h"

namespace mersenne {
namespace {

// A squaring costs about as much as its exponent.
double effort_of(u64 exponent, u64 iterations) {
  return static_cast<double>(exponent) * static_cast<double>(iterations);
}

double effort_of(const ProofRequest& request) {
  if (!is_prime(request.exponent)) return 0;
  return effort_of(request.exponent, std::min(request.exponent, request.iteration_limit.value_or(~u64{0})));
}

class ProofBatch {
 public:
  ProofBatch(std::span<const ProofRequest> requests, const std::function<void(const Verdict&)>& deliver)
      : requests_(requests), deliver_(deliver), verdicts_(requests.size()) {
    for (const ProofRequest& request : requests) total_effort_ += effort_of(request);
  }

  // For each of the threads.
  void work(Proofs& proofs) {
    try {
      for (size_t index = 0; (index = taken_++) < requests_.size();) {
        if (must_stop()) throw Interrupted();
        finish(index, proofs.prove(requests_[index]));
      }
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  bool must_stop() const { return failed_ || stop_requested(); }
  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  // Names the test that will take longest. It sets the time left, unless others wait their turn.
  void show(const ProofProgress& progress) {
    const std::lock_guard lock(mutex_);
    running_[progress.exponent] = progress;
    double effort = finished_effort_;
    const ProofProgress* longest = &progress;
    for (const auto& [exponent, test] : running_) {
      effort += effort_of(exponent, test.iteration);
      if (test.seconds_left() > longest->seconds_left()) longest = &test;
    }
    ProgressState state{.fraction = effort / total_effort_, .detail = progress_text(*longest)};
    if (finished_ + running_.size() == requests_.size()) state.seconds_left = longest->seconds_left();
    if (requests_.size() > 1)
      state.detail = fmt::format("{} of {} done, {}", finished_, requests_.size(), state.detail);
    bar_->update(state);
  }
  void remove_bar() { bar_.reset(); }

 private:
  void finish(size_t index, const Verdict& verdict) {
    const std::lock_guard lock(mutex_);
    verdicts_[index] = verdict;
    running_.erase(verdict.exponent);
    ++finished_;
    finished_effort_ += effort_of(requests_[index]);
    while (delivered_ < verdicts_.size() && verdicts_[delivered_]) deliver_(*verdicts_[delivered_++]);
  }

  std::span<const ProofRequest> requests_;
  const std::function<void(const Verdict&)>& deliver_;
  double total_effort_ = 0;
  std::atomic<size_t> taken_ = 0;
  std::atomic<bool> failed_ = false;

  std::mutex mutex_;
  std::vector<std::optional<Verdict>> verdicts_;
  std::map<u64, ProofProgress> running_;
  size_t finished_ = 0;
  size_t delivered_ = 0;
  double finished_effort_ = 0;
  std::exception_ptr failure_;
  std::optional<ProgressBar> bar_{std::in_place, "prove", ""};
};

}  // namespace

void prove_all(std::span<const ProofRequest> requests, ProverSettings settings, Devices& devices,
               Ledger* ledger, const std::function<void(const Verdict&)>& deliver,
               const std::function<void()>& publish) {
  const bool keeps_checkpoints = !settings.checkpoint_folder.empty();
  ProofBatch batch(requests, deliver);
  settings.on_progress = [&](const ProofProgress& progress) { batch.show(progress); };
  settings.stop_requested = [&] { return batch.must_stop(); };
  Proofs proofs(std::move(settings), devices, ledger);

  std::vector<std::jthread> other_threads;
  while (other_threads.size() + 1 < std::min<size_t>(devices.threads(), requests.size())) {
    other_threads.emplace_back([&] { batch.work(proofs); });
  }
  batch.work(proofs);
  other_threads.clear();

  if (ledger != nullptr) ledger->commit();
  try {
    batch.rethrow_failure();
  } catch (const Interrupted&) {
    if (keeps_checkpoints) inform("repeat the command to resume");
    throw;
  }
  batch.remove_bar();
  publish();
}

}  // namespace mersenne
