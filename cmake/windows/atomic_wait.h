// Included ahead of every file. With no futex, GCC 12's library can miss a wake-up (its bug 106183), and a
// std::stop_callback that ends during a stop then waits for ever. It lets a platform bring its own wait.
#pragma once

#include <chrono>

#define _GLIBCXX_HAVE_PLATFORM_WAIT 1
#define _GLIBCXX_HAVE_PLATFORM_TIMED_WAIT 1

// Under other names, as windows.h may follow.
extern "C" int wait_on_address(const void* address, const void* old, std::size_t size,
                               unsigned milliseconds) asm("WaitOnAddress");
extern "C" void wake_by_address_all(const void* address) asm("WakeByAddressAll");

// Callers allow for a wake-up with no cause.
namespace std::__detail {

inline void __platform_wait(const void* address, uint64_t old) noexcept {
  wait_on_address(address, &old, sizeof old, ~0U);
}

inline void __platform_notify(const void* address, bool /*all*/) noexcept { wake_by_address_all(address); }

template <class Clock, class Duration>
bool __platform_wait_until(const void* address, uint64_t old,
                           const chrono::time_point<Clock, Duration>& end) {
  return wait_on_address(address, &old, sizeof old, 1) != 0 || Clock::now() < end;
}

}  // namespace std::__detail
