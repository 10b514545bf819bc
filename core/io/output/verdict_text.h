// A verdict as `prove` prints it.
#pragma once

#include <fmt/format.h>

#include "core/prove/verdict.h"

namespace mersenne {

inline constexpr std::string_view kVerdictHeading = "exponent,method,iterations,status,res64\n";

inline std::string verdict_row(const Verdict& verdict) {
  return fmt::format("{},{},{},{},{}\n", verdict.exponent, name_of(verdict.method), verdict.iterations,
                     name_of(verdict.status), verdict.res64 ? fmt::format("{:016X}", *verdict.res64) : "");
}

}  // namespace mersenne
