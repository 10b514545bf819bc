// Lets a bounded number of threads through at once, the earliest batch first.
#pragma once

#include <condition_variable>
#include <mutex>
#include <set>

#include "core/base/integers.h"

namespace mersenne {

class Turnstile {
 public:
  explicit Turnstile(unsigned places) : free_(places) {}

  // Holds a place while it lives.
  class Turn {
   public:
    Turn(Turnstile& turnstile, u64 sequence) : turnstile_(turnstile) {
      std::unique_lock lock(turnstile.mutex_);
      turnstile.waiting_.insert(sequence);
      turnstile.changed_.wait(lock,
                              [&] { return turnstile.free_ > 0 && *turnstile.waiting_.begin() == sequence; });
      turnstile.waiting_.erase(sequence);
      --turnstile.free_;
      turnstile.changed_.notify_all();
    }
    ~Turn() {
      const std::lock_guard lock(turnstile_.mutex_);
      ++turnstile_.free_;
      turnstile_.changed_.notify_all();
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

   private:
    Turnstile& turnstile_;
  };

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::set<u64> waiting_;
  unsigned free_;
};

}  // namespace mersenne
