// The lock is the open file itself: its holder lets nobody else open it for writing, and the system removes
// it when it closes, however the process ends.
#include "core/system/file_lock.h"

#include <fmt/format.h>

#include <array>

#include "core/base/errors.h"
#include "core/system/machine.h"
#include "core/system/windows/win32.h"

namespace mersenne {
namespace {

// Not Linux's mark: under WSL or Wine the two share a host name, and cannot see that the other still lives.
std::string holder_mark() { return fmt::format("mersenne-scan.exe on {}\n", host_name()); }

std::optional<File> hold(const std::filesystem::path& path, DWORD creation) {
  std::optional<File> file;
  bool taken = false;
  const bool answered = win32::patiently([&] {
    file =
        win32::open_file(path, GENERIC_WRITE | DELETE, FILE_SHARE_READ, creation, FILE_FLAG_DELETE_ON_CLOSE);
    taken = !file && (GetLastError() == ERROR_SHARING_VIOLATION || GetLastError() == ERROR_FILE_EXISTS);
    return file || taken;
  });
  if (!answered) throw UsageError(win32::describe_last_error("create", path.string()));
  return file;
}

// Only a power cut leaves one behind. The reading must not keep another program from removing its own.
bool has_our_mark(const std::filesystem::path& path) {
  std::optional<File> file = win32::open_file(path, GENERIC_READ, win32::kShareAll, OPEN_EXISTING);
  std::array<char, 512> text{};
  return file && std::string_view(text.data(), file->read_some(text)) == holder_mark();
}

}  // namespace

std::optional<FileLock> FileLock::try_flock(const std::filesystem::path& path, const Log& /*log*/) {
  if (auto file = hold(path, OPEN_ALWAYS)) return FileLock(path, std::move(*file));
  return std::nullopt;
}

std::optional<FileLock> FileLock::try_create(const std::filesystem::path& path) {
  std::optional<File> file = hold(path, CREATE_NEW);
  if (!file && has_our_mark(path)) file = hold(path, OPEN_ALWAYS);
  if (!file) return std::nullopt;
  file->write(holder_mark());
  file->sync();
  return FileLock(path, std::move(*file));
}

FileLock::~FileLock() = default;

bool supports_record_locks(const File& /*file*/) { return true; }

}  // namespace mersenne
