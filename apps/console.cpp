#include "apps/console.h"

#include <fmt/format.h>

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

void print(std::string_view text, const std::stop_token& stop) {
  static File output = File::standard_output();
  static const bool on_terminal = is_terminal(StandardStream::Output);
  if (text.empty()) return;
  if (!on_terminal) return output.write(text, stop);
  const std::lock_guard lock(terminal_mutex);
  erase_status_line();
  output.write(text, stop);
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

}  // namespace mersenne
