#include "apps/console.h"

#include <fmt/format.h>

#include <mutex>

#include "apps/command.h"
#include "core/io/input/bytes/text_encoding.h"
#include "core/system/file.h"
#include "core/system/machine.h"
#include "core/system/standard_streams.h"

namespace mersenne {
namespace {

std::mutex terminal_mutex;
std::string status_line;
bool results_left_line_open = false;  // the status line would overwrite their end

void erase_status_line() {
  if (!status_line.empty() && !results_left_line_open) write_standard_error(line_eraser());
}

void draw_status_line() {
  if (!results_left_line_open) write_standard_error(status_line);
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
  write_standard_error(fmt::format("{}: {}\n", kProgramName, printable(message)));
  draw_status_line();
}

void show_status_line(std::string line) {
  const std::lock_guard lock(terminal_mutex);
  const bool visible = !results_left_line_open && !(status_line.empty() && line.empty());
  status_line = std::move(line);
  if (visible) write_standard_error(line_eraser() + status_line);
}

}  // namespace mersenne
