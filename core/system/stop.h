// One flag asks the whole process to stop. Long loops poll it, save what they have and throw Interrupted.
#pragma once

#include <chrono>

namespace mersenne {

// The first SIGINT, SIGTERM, SIGHUP or SIGPIPE sets the flag; a later SIGINT or SIGTERM quits at once. SIGHUP
// stays ignored under nohup. A write past the file size limit becomes an error like a full disk.
void install_stop_handlers();

bool stop_requested();
void throw_if_stop_requested();

// The signal that asked to stop, or 0.
int stop_signal();

// Act as the first signal would, and take that back.
void request_stop(int signal);
void clear_stop_request();

// False if a stop cut the sleep short.
bool sleep_unless_stopped(std::chrono::milliseconds duration);

// Waits until poll() reports `events` on a descriptor. Throws Interrupted, on whichever thread, if it would
// have to wait after a stop was requested.
void wait_until_ready(int descriptor, short events);

}  // namespace mersenne
