// Standard output and standard error, which may share a terminal with the progress bar.
#pragma once

#include <string>
#include <string_view>

#include "core/base/integers.h"
#include "core/base/notice.h"

namespace mersenne {

// Writes to standard output at once. Throws Fault if it cannot.
void print(std::string_view text);

// Writes a line to standard error, after the program's name. main() sends every notice here.
void show_message(std::string_view message);

// Keeps a line at the foot of the terminal, below whatever is printed meanwhile. An empty one removes it.
void show_status_line(std::string line);

// 7,912,189
std::string grouped(u64 count);
// "1 exponent", "7,912,189 exponents"
std::string counted(u64 count, std::string_view noun);
// "297 G ", "12.0 M ", "6,400 ": a unit follows directly
std::string with_prefix(double amount);
// "0.42 s", "3 min 05 s", "2 h 10 min", "12 d 4 h"
std::string duration_text(double seconds);

}  // namespace mersenne
