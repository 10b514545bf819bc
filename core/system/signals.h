// Turns the process's signals into a stop request. Only main() uses this; all else gets the token.
#pragma once

#include <stop_token>

namespace mersenne {

// The first SIGINT, SIGTERM, SIGHUP or SIGPIPE stops the token; a later SIGINT or SIGTERM quits at once.
// SIGHUP stays ignored under nohup. A write past the file size limit becomes an error like a full disk. Call
// it once. On Windows, Ctrl-C and Ctrl-Break count as SIGINT, and the console's closing as SIGHUP.
std::stop_token stop_on_signals();

// The signal that asked to stop, or 0.
int stop_signal();

// Whether that signal said that nobody reads our output any more, as after `| head`.
bool output_reader_has_gone();

}  // namespace mersenne
