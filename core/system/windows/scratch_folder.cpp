#include "core/system/scratch_folder.h"

#include <fmt/format.h>

#include <array>
#include <atomic>

#include "core/base/errors.h"
#include "core/system/windows/win32.h"

namespace mersenne {

// The folder that Windows names is the user's own, so a name need not be hard to guess.
ScratchFolder::ScratchFolder() {
  static std::atomic<unsigned> folders{0};
  std::array<wchar_t, MAX_PATH + 1> name{};
  GetTempPathW(MAX_PATH + 1, name.data());
  const std::filesystem::path parent = name.data();
  while (true) {
    path_ = parent / fmt::format("mersenne-scan-{}-{}", GetCurrentProcessId(), folders++);
    if (CreateDirectoryW(path_.c_str(), nullptr)) return;
    if (GetLastError() != ERROR_ALREADY_EXISTS) {
      throw Fault(win32::describe_last_error("create a folder in", parent.string()));
    }
  }
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace mersenne
