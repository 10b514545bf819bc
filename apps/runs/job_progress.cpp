#include "apps/runs/job_progress.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "core/base/counts.h"
#include "core/math/number_engine.h"

namespace mersenne {
namespace {

// A squaring costs about as much as its exponent.
double effort_of(u64 exponent, u64 iterations) {
  return static_cast<double>(exponent) * static_cast<double>(iterations);
}

double effort_of(const TestRequest& request) {
  if (!is_prime(request.exponent)) return 0;
  return effort_of(request.exponent, std::min(request.exponent, request.iteration_limit.value_or(~u64{0})));
}

}  // namespace

std::string progress_text(const JobProgress& progress) {
  if (!progress.stage.empty())
    return fmt::format("M{} in {}, at {} of {} on {}", progress.exponent, progress.stage,
                       grouped(progress.iteration), grouped(progress.last_iteration), progress.device);
  if (progress.iteration == progress.last_iteration)
    return fmt::format("M{} in its last check", progress.exponent);
  const double microseconds = progress.seconds_per_iteration * 1e6;
  return fmt::format("M{} at iteration {} on {}, {:.1f} {} each", progress.exponent,
                     grouped(progress.iteration), progress.device,
                     microseconds < 1e4 ? microseconds : microseconds / 1e3,
                     microseconds < 1e4 ? "us" : "ms");
}

std::string progress_line(const JobProgress& progress) {
  if (progress.seconds_per_iteration == 0) return progress_text(progress) + ", setting up";
  return fmt::format("{}, {} left", progress_text(progress), duration_text(progress.seconds_left()));
}

JobProgressHandler progress_lines(const Log& log) {
  return [log](const JobProgress& progress) {
    // A thread runs one test at a time, so each keeps the clock of its own.
    using Clock = std::chrono::steady_clock;
    thread_local u64 exponent = 0;
    thread_local Clock::time_point next_line;
    if (std::exchange(exponent, progress.exponent) != progress.exponent) {
      next_line = Clock::now() + std::chrono::seconds(5);
    }
    if (Clock::now() < next_line) return;
    next_line = Clock::now() + std::chrono::minutes(1);
    log.inform(progress_line(progress));
  };
}

TestBar::TestBar(std::span<const TestRequest> requests, const Log& log)
    : tests_(requests.size()), bar_("prove", "", log) {
  for (const TestRequest& request : requests) total_effort_ += effort_of(request);
}

// Names the test that will take longest. It sets the time left, unless others wait their turn.
void TestBar::show(const JobProgress& progress) {
  const std::lock_guard lock(mutex_);
  if (!progress.stage.empty()) return;  // a proof's check is a moment beside its test
  running_[progress.exponent] = progress;
  double effort = ended_effort_;
  const JobProgress* longest = &progress;
  for (const auto& [exponent, test] : running_) {
    effort += effort_of(exponent, test.iteration);
    if (test.seconds_left() > longest->seconds_left()) longest = &test;
  }
  ProgressState state{.fraction = effort / total_effort_, .detail = progress_text(*longest)};
  if (ended_ + running_.size() == tests_) state.seconds_left = longest->seconds_left();
  if (tests_ > 1) state.detail = fmt::format("{} of {} done, {}", ended_, tests_, state.detail);
  bar_.update(state);
}
void TestBar::count_as_ended(const TestRequest& request) {
  const std::lock_guard lock(mutex_);
  running_.erase(request.exponent);
  ++ended_;
  ended_effort_ += effort_of(request);
}

}  // namespace mersenne
