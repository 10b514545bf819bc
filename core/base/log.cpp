#include "core/base/log.h"

#include <cstdio>
#include <mutex>
#include <utility>

namespace mersenne {

struct Log::Destination {
  Handler handler;
  std::mutex mutex;
};

Log::Log()
    : Log([](std::string_view message) {
        std::fprintf(stderr, "mersenne-scan: %.*s\n", static_cast<int>(message.size()), message.data());
      }) {}

Log::Log(Handler handler) : destination_(std::make_shared<Destination>()) {
  destination_->handler = std::move(handler);
}

void Log::notice(std::string_view message) const {
  const std::lock_guard lock(destination_->mutex);
  destination_->handler(message);
}

void Log::inform(std::string_view message) const {
  if (!quiet_) notice(message);
}

}  // namespace mersenne
