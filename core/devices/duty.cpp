#include "core/devices/duty.h"

#include <algorithm>

namespace mersenne {
namespace {

// With the calls that are still running at its end, a device is busy for under a second.
constexpr std::chrono::milliseconds kTurn{200};
constexpr std::chrono::milliseconds kOverdue{250};
// A squarer stays busy between its calls, and its thread may be waiting for one that rests.
constexpr std::chrono::milliseconds kLongestOvertime{750};

}  // namespace

bool Duty::Busy::is_overdue() const { return Clock::now() > turn_end_ + kOverdue; }

Duty::Clock::time_point Duty::enter() {
  std::unique_lock lock(mutex_);
  const std::thread::id thread = std::this_thread::get_id();
  const bool joins = busy_.contains(thread) && Clock::now() < turn_end_ + kOverdue;
  for (auto now = Clock::now(); !joins && now >= turn_end_ && !stop_.stop_requested(); now = Clock::now()) {
    const Clock::time_point seen = turn_end_;
    const auto worked =
        kTurn +
        overtime_ / (calls_ == Calls::HaveACoreEach ? static_cast<int>(std::max<size_t>(most_busy_, 1)) : 1);
    const auto next_turn = seen - kTurn + std::chrono::duration_cast<Clock::duration>(worked / share_);
    if (!busy_.empty() && now < seen + kLongestOvertime) {
      all_have_left_.wait_until(lock, stop_, seen + kLongestOvertime,
                                [&] { return busy_.empty() || turn_end_ != seen; });
    } else if (now < next_turn && most_busy_ > 0) {
      all_have_left_.wait_until(lock, stop_, next_turn, [] { return false; });
    } else {
      turn_end_ = now + kTurn;
      most_busy_ = 0;
      overtime_ = {};
    }
  }
  busy_.insert(thread);
  most_busy_ = std::max(most_busy_, busy_.size());
  return turn_end_;
}

// A call that outlasts whole turns is paid for in the rest after it.
void Duty::leave(Clock::time_point turn_end, std::thread::id thread) {
  const std::lock_guard lock(mutex_);
  const auto overtime = std::max(Clock::now() - turn_end, Clock::duration{});
  overtime_ = calls_ == Calls::HaveACoreEach ? overtime_ + overtime : std::max(overtime_, overtime);
  busy_.erase(busy_.find(thread));
  if (busy_.empty()) all_have_left_.notify_all();
}

}  // namespace mersenne
