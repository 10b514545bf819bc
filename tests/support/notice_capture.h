// Collects the notices given to its log.
#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "core/base/run_context.h"

namespace mersenne {

class NoticeCapture {
 public:
  const Log& log() const { return log_; }
  RunContext context(const std::stop_token& stop = {}) const { return {stop, log_}; }

  // One line for each notice.
  std::string text() const {
    const std::lock_guard lock(notices_->mutex);
    return notices_->text;
  }

 private:
  struct Notices {
    std::mutex mutex;
    std::string text;
  };

  std::shared_ptr<Notices> notices_ = std::make_shared<Notices>();
  Log log_{[notices = notices_](std::string_view message) {
    const std::lock_guard lock(notices->mutex);
    notices->text.append(message).push_back('\n');
  }};
};

}  // namespace mersenne
