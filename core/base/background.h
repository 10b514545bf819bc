// GMP cannot be interrupted, and one call on a large number takes many seconds. On a thread of its own it
// can be abandoned, so that a stop does not wait for it.
#pragma once

#include <future>
#include <thread>

namespace mersenne {

// The function must own all that it uses.
template <class Function>
auto start_in_background(Function function) {
  std::packaged_task<decltype(function())()> task(std::move(function));
  auto result = task.get_future();
  std::thread(std::move(task)).detach();
  return result;
}

}  // namespace mersenne
