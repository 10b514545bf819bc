#include "core/devices/withdrawals.h"

#include <mutex>

namespace mersenne {

Withdrawals::Subscription Withdrawals::subscribe(Handler handler) {
  const std::lock_guard lock(mutex_);
  const auto place = handlers_.insert(handlers_.end(), std::move(handler));
  return {&*place, [self = shared_from_this(), place](const void*) {
            const std::lock_guard relock(self->mutex_);
            self->handlers_.erase(place);
          }};
}

void Withdrawals::withdraw(const std::deque<PassedUnit>& units) {
  const std::lock_guard lock(mutex_);
  for (const PassedUnit& unit : units) *unit.withdrawn = true;
  for (const Handler& handler : handlers_) handler(units);
}

}  // namespace mersenne
