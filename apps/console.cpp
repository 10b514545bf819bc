#include "apps/console.h"

#include <fmt/core.h>

#include <cmath>
#include <cstdio>
#include <mutex>

#include "apps/command.h"
#include "core/system/file.h"
#include "core/system/machine.h"

namespace mersenne {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";

std::mutex terminal_mutex;
std::string status_line;
bool results_left_line_open = false;  // the status line would overwrite their end

// Nothing can be done about a message that cannot be shown, and the run must not end over it.
void write_error_stream(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void erase_status_line() {
  if (!status_line.empty() && !results_left_line_open) write_error_stream(kEraseLine);
}

void draw_status_line() {
  if (!results_left_line_open) write_error_stream(status_line);
}

}  // namespace

void print(std::string_view text) {
  static File output = File::standard_output();
  static const bool on_terminal = is_terminal(StandardStream::Output);
  if (text.empty()) return;
  if (!on_terminal) return output.write(text);
  const std::lock_guard lock(terminal_mutex);
  erase_status_line();
  output.write(text);
  results_left_line_open = text.back() != '\n';
  draw_status_line();
}

void show_message(std::string_view message) {
  const std::lock_guard lock(terminal_mutex);
  erase_status_line();
  write_error_stream(fmt::format("{}: {}\n", kProgramName, message));
  draw_status_line();
}

void show_status_line(std::string line) {
  const std::lock_guard lock(terminal_mutex);
  const bool visible = !results_left_line_open && !(status_line.empty() && line.empty());
  status_line = std::move(line);
  if (visible) write_error_stream(fmt::format("{}{}", kEraseLine, status_line));
}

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
  if (seconds >= 2 * kYear) return fmt::format("{:.3g} years", seconds / kYear);
  const i64 whole = std::llround(seconds);
  if (whole < kMinute) return fmt::format("{} s", whole);
  if (whole < kHour) return fmt::format("{} min {:02} s", whole / kMinute, whole % kMinute);
  if (whole < kDay) return fmt::format("{} h {:02} min", whole / kHour, whole % kHour / kMinute);
  return fmt::format("{} d {} h", whole / kDay, whole % kDay / kHour);
}

}  // namespace mersenne
