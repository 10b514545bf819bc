// Takes units that have come into doubt out of the ledgers, at that moment and on the thread that saw it, so
// that they are off the disk before the user hears of it. A device may also fail between two scans.
#pragma once

#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <shared_mutex>

#include "core/devices/recent_units.h"

namespace mersenne {

// Thread-safe.
class Withdrawals : public std::enable_shared_from_this<Withdrawals> {
 public:
  using Handler = std::function<void(const std::deque<PassedUnit>&)>;
  // The handler is called for as long as this lives.
  using Subscription = std::shared_ptr<const void>;

  [[nodiscard]] Subscription subscribe(Handler handler);

  // Marks the units as withdrawn, and calls the handlers.
  void withdraw(const std::deque<PassedUnit>& units);

  // Whoever records units holds this, and leaves out those that are marked. So none is recorded after its
  // withdrawal.
  [[nodiscard]] std::shared_lock<std::shared_mutex> hold_off() { return std::shared_lock(mutex_); }

 private:
  std::shared_mutex mutex_;
  std::list<Handler> handlers_;
};

}  // namespace mersenne
