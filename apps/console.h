// Standard output and standard error, which may share a terminal with the progress bar.
#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include "core/base/counts.h"

namespace mersenne {

// Writes to standard output at once. Throws Fault if it cannot, and Interrupted if a full pipe holds it up
// after a stop.
void print(std::string_view text, const std::stop_token& stop);

// Writes a line to standard error, after the program's name. main() sends every notice here.
void show_message(std::string_view message);

// Keeps a line at the foot of the terminal, below whatever is printed meanwhile. An empty one removes it.
void show_status_line(std::string line);

}  // namespace mersenne
