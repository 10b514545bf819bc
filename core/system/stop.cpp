#include "core/system/stop.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <thread>

#include "core/base/errors.h"
#include "core/base/integers.h"

namespace mersenne {
namespace {

// A signal reaches one thread, so waits on the others look at the flag this often.
constexpr std::chrono::milliseconds kStopPollInterval{50};
// timeout(1) and batch systems signal a process and then its group. That is one request, not two.
constexpr i64 kEchoMilliseconds = 200;

std::atomic<int> first_signal{0};
std::atomic<i64> first_signal_time{0};

i64 monotonic_milliseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void on_stop_signal(int signal) {
  if (!stop_requested()) return request_stop(signal);
  const bool insists = signal == SIGINT || signal == SIGTERM;
  if (insists && monotonic_milliseconds() - first_signal_time > kEchoMilliseconds) _exit(128 + signal);
}

}  // namespace

void install_stop_handlers() {
  struct sigaction action {};
  action.sa_handler = on_stop_signal;
  action.sa_flags = SA_RESTART;
  sigemptyset(&action.sa_mask);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  sigaction(SIGPIPE, &action, nullptr);

  struct sigaction hangup {};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool stop_requested() { return stop_signal() != 0; }

void throw_if_stop_requested() {
  if (stop_requested()) throw Interrupted();
}

int stop_signal() { return first_signal; }

void request_stop(int signal) {
  first_signal_time = monotonic_milliseconds();
  first_signal = signal;
}

void clear_stop_request() { first_signal = 0; }

bool sleep_unless_stopped(std::chrono::milliseconds duration) {
  using Clock = std::chrono::steady_clock;
  const auto end = Clock::now() + duration;
  while (!stop_requested()) {
    if (Clock::now() >= end) return true;
    std::this_thread::sleep_until(std::min(end, Clock::now() + kStopPollInterval));
  }
  return false;
}

void wait_until_ready(int descriptor, short events) {
  pollfd request{descriptor, events, 0};
  while (true) {
    const int ready = poll(&request, 1, static_cast<int>(kStopPollInterval.count()));
    if (ready > 0 || (ready < 0 && errno != EINTR)) return;  // the read or write names any error
    throw_if_stop_requested();
  }
}

}  // namespace mersenne
