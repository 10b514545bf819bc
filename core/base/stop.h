// Cancellation. Long loops poll a std::stop_token, save what they have, and throw Interrupted.
#pragma once

#include <chrono>
#include <stop_token>

#include "core/base/errors.h"

namespace mersenne {

inline void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Interrupted();
}

// False if a stop cut the sleep short.
bool sleep_unless_stopped(std::chrono::steady_clock::duration duration, const std::stop_token& stop);

// Stops a part of a run. It also stops when either of the given tokens does.
class LinkedStop {
 public:
  explicit LinkedStop(const std::stop_token& first, const std::stop_token& second = {})
      : first_(first, Forward{source_}), second_(second, Forward{source_}) {}

  std::stop_token token() const { return source_.get_token(); }
  bool requested() const { return source_.stop_requested(); }
  void request() { source_.request_stop(); }

 private:
  struct Forward {
    std::stop_source source;
    void operator()() { source.request_stop(); }
  };

  std::stop_source source_;
  std::stop_callback<Forward> first_;
  std::stop_callback<Forward> second_;
};

}  // namespace mersenne
