// Collects the notices given while it lives.
#pragma once

#include <mutex>
#include <string>

#include "core/base/notice.h"

namespace mersenne {

class NoticeCapture {
 public:
  // One line for each notice.
  std::string text() const {
    const std::lock_guard lock(mutex_);
    return text_;
  }

 private:
  mutable std::mutex mutex_;
  std::string text_;
  NoticeRedirect redirect_{[this](std::string_view message) {
    const std::lock_guard lock(mutex_);
    text_.append(message).push_back('\n');
  }};
};

}  // namespace mersenne
