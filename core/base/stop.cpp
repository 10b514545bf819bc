#include "core/base/stop.h"

#include <condition_variable>
#include <mutex>

namespace mersenne {

bool sleep_unless_stopped(std::chrono::steady_clock::duration duration, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  // Its result will not do: GCC's library gives false for a stop that comes just after it asked the
  // predicate.
  std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace mersenne
