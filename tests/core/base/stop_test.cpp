#include "core/base/stop.h"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

namespace mersenne {
namespace {

// A library that misses a wake-up hangs here, in a few hundred rounds on a busy machine.
TEST(Stop, EndsASleepWheneverItComes) {
  for (int round = 0; round < 2'000; ++round) {
    std::atomic<bool> began = false;
    const std::jthread sleeper([&](const std::stop_token& stop) {
      began = true;
      EXPECT_FALSE(sleep_unless_stopped(std::chrono::minutes(10), stop));
    });
    while (!began) std::this_thread::yield();
  }
}

}  // namespace
}  // namespace mersenne
