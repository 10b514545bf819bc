#include "core/base/stop.h"

#include <condition_variable>
#include <mutex>

namespace mersenne {

bool sleep_unless_stopped(std::chrono::steady_clock::duration duration, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(lock, stop, duration, [&] { return stop.stop_requested(); });
}

}  // namespace mersenne
