// GMP cannot be interrupted, and one call on a large number takes many seconds. On a thread of its own it
// can be abandoned, so that a stop does not wait for it.
#pragma once

#include <future>
#include <thread>

#include "core/base/stop.h"

namespace mersenne {

// The function must own all that it uses.
template <class Function>
auto start_in_background(Function function) {
  std::packaged_task<decltype(function())()> task(std::move(function));
  auto result = task.get_future();
  // It must not end before it is detached. MinGW would then give its record to the next thread while it is
  // still in use, and that thread may end without running.
  std::promise<void> detached;
  std::thread([task = std::move(task), go = detached.get_future()]() mutable {
    go.wait();
    task();
  }).detach();
  detached.set_value();
  return result;
}

// Throws Interrupted.
template <class Future>
void wait_unless_stopped(const Future& result, const std::stop_token& stop) {
  while (result.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) throw_if_stopped(stop);
}

// Both of those.
template <class Function>
auto call_unless_stopped(Function function, const std::stop_token& stop) {
  auto result = start_in_background(std::move(function));
  wait_unless_stopped(result, stop);
  return result.get();
}

}  // namespace mersenne
