#include "core/system/standard_streams.h"

#include <fcntl.h>
#include <io.h>

#include "core/system/machine.h"
#include "core/system/windows/win32.h"

namespace mersenne {

void reserve_closed_standard_streams() {
  for (const int stream : {0, 1, 2}) {
    // _open() takes the lowest free number, which is this one.
    if (_get_osfhandle(stream) == -1) _open("NUL", stream == 0 ? _O_WRONLY : _O_RDONLY);
  }
}

std::filesystem::path standard_input_path() { return win32::final_path_of(GetStdHandle(STD_INPUT_HANDLE)); }
std::filesystem::path standard_output_path() { return win32::final_path_of(GetStdHandle(STD_OUTPUT_HANDLE)); }

void write_standard_error(std::string_view text) {
  DWORD written = 0;
  win32::write_text(GetStdHandle(STD_ERROR_HANDLE), text, written);
}

// With spaces, as a console knows escape codes only in a mode that would outlast us.
std::string line_eraser() { return '\r' + std::string(terminal_width() - 1, ' ') + '\r'; }

}  // namespace mersenne
