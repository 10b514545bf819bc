#include "core/base/counts.h"

#include <fmt/format.h>

#include <cmath>

namespace mersenne {

std::string grouped(u64 count) {
  std::string digits = std::to_string(count);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string counted(u64 count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string with_prefix(double amount) {
  // No "k" for thousands: k is the unit that is counted most.
  if (amount < 100 && amount != std::floor(amount)) return fmt::format("{:.3g} ", amount);
  if (amount < 999'999.5) return grouped(static_cast<u64>(std::llround(amount))) + ' ';
  double scaled = amount / 1e6;
  for (const char prefix : std::string_view("MGTPE")) {
    if (scaled < 999.5)
      return fmt::format("{:.{}f} {} ", scaled, scaled < 9.995 ? 2 : scaled < 99.95 ? 1 : 0, prefix);
    scaled /= 1000;
  }
  return fmt::format("{:.2e} ", amount);
}

std::string duration_text(double seconds) {
  constexpr i64 kMinute = 60;
  constexpr i64 kHour = 60 * kMinute;
  constexpr i64 kDay = 24 * kHour;
  constexpr double kYear = 365.25 * kDay;
  if (seconds < 9.995) return fmt::format("{:.2f} s", seconds);
  if (seconds >= 999 * kYear && seconds < 1e15 * kYear)
    return grouped(static_cast<u64>(seconds / kYear)) + " years";
  if (seconds >= 2 * kYear) return fmt::format("{:.3g} years", seconds / kYear);
  const i64 whole = std::llround(seconds);
  if (whole < kMinute) return fmt::format("{} s", whole);
  if (whole < kHour) return fmt::format("{} min {:02} s", whole / kMinute, whole % kMinute);
  if (whole < kDay) return fmt::format("{} h {:02} min", whole / kHour, whole % kHour / kMinute);
  return fmt::format("{} d {} h", whole / kDay, whole % kDay / kHour);
}

}  // namespace mersenne
