// Counts, rates and times, written for people.
#pragma once

#include <string>
#include <string_view>

#include "core/base/integers.h"

namespace mersenne {

// 7,912,189
std::string grouped(u64 count);
// "1 exponent", "7,912,189 exponents"
std::string counted(u64 count, std::string_view noun);
// "297 G ", "12.0 M ", "6,400 ": a unit follows directly
std::string with_prefix(double amount);
// "0.42 s", "3 min 05 s", "2 h 10 min", "12 d 4 h"
std::string duration_text(double seconds);

}  // namespace mersenne
