#include "core/system/pipe_state.h"

#include "core/system/windows/win32.h"

namespace mersenne {

bool can_read_now(const File& file) {
  if (file.is_regular()) return true;
  DWORD waiting = 0;
  if (PeekNamedPipe(win32::handle_of(file), nullptr, 0, nullptr, &waiting, nullptr)) return waiting > 0;
  return GetLastError() == ERROR_BROKEN_PIPE;
}

}  // namespace mersenne
