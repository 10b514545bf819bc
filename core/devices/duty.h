// Keeps a device busy for only a share of the time. It works in turns: calls may start for a fifth of a
// second, those that are running finish, and then all rest for as long as the share asks.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <set>
#include <stop_token>
#include <thread>

namespace mersenne {

// Thread-safe. One for each device. After a stop, nothing rests.
class Duty {
 public:
  using Clock = std::chrono::steady_clock;

  // How long a rest waits for the calls that outlast a turn. A squarer stays busy between its calls, and its
  // thread may be waiting for one that rests.
  static constexpr std::chrono::milliseconds kLongestOvertime{750};

  // On the CPU each call has a core of its own, which is idle once that call has ended. A GPU is busy until
  // its last call has.
  enum class Calls { HaveACoreEach, ShareTheDevice };

  // The account of one turn.
  struct Turn {
    Clock::time_point end;
    size_t most_busy = 0;
    Clock::duration overtime{};  // of all calls together, or of the last

    void add_overtime(Clock::duration of_a_call, Calls calls);
    Clock::time_point start_of_next(double share, Calls calls) const;
  };

  Duty(double share, Calls calls, std::stop_token stop)
      : share_(share), calls_(calls), stop_(std::move(stop)) {}

  struct Entry {
    Clock::time_point turn_end;
    Clock::duration rested;
  };

  // The device counts as busy while this lives. Making it waits for a turn, unless the thread has another.
  class Busy {
   public:
    explicit Busy(Duty& duty) : duty_(duty), entry_(duty.enter()) {}
    ~Busy() { duty_.leave(entry_.turn_end, thread_); }
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;

    bool is_overdue() const;
    double seconds_rested() const { return std::chrono::duration<double>(entry_.rested).count(); }

   private:
    Duty& duty_;
    const Entry entry_;
    const std::thread::id thread_ = std::this_thread::get_id();
  };

 private:
  Entry enter();
  void leave(Clock::time_point turn_end, std::thread::id thread);

  const double share_;
  const Calls calls_;
  const std::stop_token stop_;

  std::mutex mutex_;
  std::condition_variable_any all_have_left_;
  std::multiset<std::thread::id> busy_;
  Turn turn_;  // the latest
};

}  // namespace mersenne
