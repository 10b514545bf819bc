#include "core/system/standard_streams.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <initializer_list>

namespace mersenne {

void reserve_closed_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // open() takes the lowest free number, which is this one.
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

std::filesystem::path standard_input_path() { return "/dev/stdin"; }
std::filesystem::path standard_output_path() { return "/dev/stdout"; }

void write_standard_error(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::string line_eraser() { return "\r\x1b[K"; }

}  // namespace mersenne
