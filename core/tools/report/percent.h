#pragma once

#include <fmt/format.h>

#include <string>

namespace mersenne {

// Such as "43.4%". It reads 0.0% only for none and 100.0% only for all.
inline std::string percent(double part, double whole) {
  const double share = whole > 0 ? 100 * part / whole : 0;
  if (part > 0 && share < 0.05) return "<0.1%";
  if (part < whole && share >= 99.95) return ">99.9%";
  return fmt::format("{:.1f}%", share);
}

}  // namespace mersenne
