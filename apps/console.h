// Standard output and standard error, which may share a terminal with the progress bar.
#pragma once

#include <string>
#include <string_view>

#include "core/base/counts.h"
#include "core/base/notice.h"

namespace mersenne {

// Writes to standard output at once. Throws Fault if it cannot.
void print(std::string_view text);

// Writes a line to standard error, after the program's name. main() sends every notice here.
void show_message(std::string_view message);

// Keeps a line at the foot of the terminal, below whatever is printed meanwhile. An empty one removes it.
void show_status_line(std::string line);

}  // namespace mersenne
