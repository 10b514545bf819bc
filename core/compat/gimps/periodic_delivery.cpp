#include "core/compat/gimps/periodic_delivery.h"

#include <algorithm>

#include "core/base/stop.h"

namespace mersenne::gimps {

PeriodicDelivery::PeriodicDelivery(WorkFolder& folder)
    : folder_(folder), thread_([this](const std::stop_token& end) { run(end); }) {}

PeriodicDelivery::~PeriodicDelivery() {
  thread_.request_stop();
  thread_.join();
  if (try_delivery()) folder_.tell_undelivered();
}

void PeriodicDelivery::run(const std::stop_token& end) {
  using Clock = std::chrono::steady_clock;
  constexpr Clock::duration kLeastPause = std::chrono::seconds(1);
  Clock::duration pause = kLeastPause;
  while (sleep_unless_stopped(pause, end)) {
    const Clock::time_point start = Clock::now();
    try_delivery();
    pause = std::max(kLeastPause, 10 * (Clock::now() - start));  // a huge queue is rewritten more seldom
  }
}

bool PeriodicDelivery::try_delivery() {
  try {
    folder_.synchronise_if_needed();
    last_error_.clear();
    return true;
  } catch (const std::exception& error) {
    if (std::exchange(last_error_, error.what()) != error.what()) folder_.log().notice(error.what());
    return false;
  }
}

}  // namespace mersenne::gimps
