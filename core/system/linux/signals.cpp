#include "core/system/signals.h"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>
#include <thread>

#include "core/base/integers.h"

namespace mersenne {
namespace {

// timeout(1) and batch systems signal a process and then its group. That is one request, not two.
constexpr i64 kEchoMilliseconds = 200;

std::atomic<int> first_signal{0};
std::atomic<i64> first_signal_time{0};
sem_t signal_arrived;

i64 monotonic_milliseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void on_stop_signal(int signal) {
  if (first_signal == 0) {
    first_signal_time = monotonic_milliseconds();
    first_signal = signal;
    sem_post(&signal_arrived);
    return;
  }
  const bool insists = signal == SIGINT || signal == SIGTERM;
  if (insists && monotonic_milliseconds() - first_signal_time > kEchoMilliseconds) _exit(128 + signal);
}

}  // namespace

std::stop_token stop_on_signals() {
  // A stop runs callbacks that take locks, which a signal handler must not. So a thread passes it on.
  std::stop_source source;
  sem_init(&signal_arrived, 0, 0);
  std::thread([source]() mutable {
    while (sem_wait(&signal_arrived) != 0) continue;
    source.request_stop();
  }).detach();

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
  return source.get_token();
}

int stop_signal() { return first_signal; }

bool output_reader_has_gone() { return first_signal == SIGPIPE; }

}  // namespace mersenne
