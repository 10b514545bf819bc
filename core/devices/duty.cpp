#include "core/devices/duty.h"

#include <algorithm>

namespace mersenne {
namespace {

// With the calls that are still running at its end, a device is busy for under a second.
constexpr std::chrono::milliseconds kTurn{200};
constexpr std::chrono::milliseconds kOverdue{250};

}  // namespace

void Duty::Turn::add_overtime(Clock::duration of_a_call, Calls calls) {
  of_a_call = std::max(of_a_call, Clock::duration{});
  overtime = calls == Calls::HaveACoreEach ? overtime + of_a_call : std::max(overtime, of_a_call);
}

Duty::Clock::time_point Duty::Turn::start_of_next(double share, Calls calls) const {
  const int cores = calls == Calls::HaveACoreEach ? static_cast<int>(std::max<size_t>(most_busy, 1)) : 1;
  return end - kTurn + std::chrono::duration_cast<Clock::duration>((kTurn + overtime / cores) / share);
}

bool Duty::Busy::is_overdue() const { return Clock::now() > entry_.turn_end + kOverdue; }

Duty::Entry Duty::enter() {
  std::unique_lock lock(mutex_);
  const std::thread::id thread = std::this_thread::get_id();
  const Clock::time_point came = Clock::now();
  const bool joins = busy_.contains(thread) && came < turn_.end + kOverdue;
  Clock::time_point now = came;
  while (!joins && now >= turn_.end && !stop_.stop_requested()) {
    const Clock::time_point seen = turn_.end, next_turn = turn_.start_of_next(share_, calls_);
    if (!busy_.empty() && now < seen + kLongestOvertime) {
      all_have_left_.wait_until(lock, stop_, seen + kLongestOvertime,
                                [&] { return busy_.empty() || turn_.end != seen; });
    } else if (now < next_turn && turn_.most_busy > 0) {
      all_have_left_.wait_until(lock, stop_, next_turn, [] { return false; });
    } else {
      turn_ = {now + kTurn};
      break;
    }
    now = Clock::now();
  }
  busy_.insert(thread);
  turn_.most_busy = std::max(turn_.most_busy, busy_.size());
  return {turn_.end, now - came};
}

// A call that outlasts whole turns is paid for in the rest after it.
void Duty::leave(Clock::time_point turn_end, std::thread::id thread) {
  const std::lock_guard lock(mutex_);
  turn_.add_overtime(Clock::now() - turn_end, calls_);
  busy_.erase(busy_.find(thread));
  if (busy_.empty()) all_have_left_.notify_all();
}

}  // namespace mersenne
