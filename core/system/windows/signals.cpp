// The console's events stand for the signals of the same meaning, so that exit statuses are Linux's.
#include "core/system/signals.h"

#include <atomic>

#include "core/system/windows/win32.h"

namespace mersenne {
namespace {

constexpr int kHangUp = 1;
constexpr int kInterrupt = 2;
constexpr int kBrokenPipe = 13;

std::atomic<int> first_signal{0};

// Never destroyed: an event may come while the process exits.
std::stop_source& signalled() {
  static auto* const source = new std::stop_source;
  return *source;
}

bool stop_if_first(int signal) {
  int none = 0;
  return first_signal.compare_exchange_strong(none, signal) && signalled().request_stop();
}

// Windows calls it on a new thread.
BOOL WINAPI on_console_event(DWORD event) {
  if (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) {
    if (!stop_if_first(kInterrupt)) TerminateProcess(GetCurrentProcess(), 128 + kInterrupt);
    return TRUE;
  }
  // The console is closing, and the process ends once this returns. Until then main() has 5 s to save.
  stop_if_first(kHangUp);
  Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void win32::report_reader_has_gone() { stop_if_first(kBrokenPipe); }

std::stop_token stop_on_signals() {
  SetConsoleCtrlHandler(on_console_event, TRUE);
  return signalled().get_token();
}

int stop_signal() { return first_signal; }

bool output_reader_has_gone() { return first_signal == kBrokenPipe; }

}  // namespace mersenne
