#include "core/system/file_lock.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "core/base/errors.h"
#include "core/system/machine.h"

namespace mersenne {
namespace {

// A holder removes the file before it lets go, so a lock on a file that has lost its name is worth nothing.
bool still_named(const File& file, const std::filesystem::path& path) {
  struct stat held {};
  struct stat named {};
  return fstat(file.descriptor(), &held) == 0 && stat(path.c_str(), &named) == 0 &&
         held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

bool lock_now(const File& file) { return flock(file.descriptor(), LOCK_EX | LOCK_NB) == 0; }

std::string holder_mark() { return fmt::format("mersenne-scan on {}\n", host_name()); }

// Our own lock files are also flocked while their holder lives.
std::optional<File> take_over_abandoned(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  File file(descriptor, path);
  std::array<char, 512> text{};
  if (!file.is_regular() || std::string_view(text.data(), file.read_some(text)) != holder_mark()) {
    return std::nullopt;
  }
  if (!lock_now(file) || !still_named(file, path)) return std::nullopt;
  return file;
}

// Gives the file its name and its mark in one step, so that no kill leaves a lock without a mark.
std::optional<File> create_marked(const std::filesystem::path& path) {
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  const int descriptor = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  if (descriptor < 0) return std::nullopt;
  File file(descriptor, path);
  lock_now(file);
  file.write(holder_mark());
  const std::string handle = fmt::format("/proc/self/fd/{}", descriptor);
  if (linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) != 0) return std::nullopt;
  return file;
}

}  // namespace

std::optional<FileLock> FileLock::try_flock(const std::filesystem::path& path, const Log& log) {
  while (true) {
    const int descriptor = open(path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666);
    if (descriptor < 0) throw UsageError(describe_errno("create", path.native()));
    File file(descriptor, path);
    if (!lock_now(file)) {
      if (errno == EWOULDBLOCK) return std::nullopt;
      log.notice(describe_errno("lock", path.native()) + "; make sure that no other process works here");
    }
    if (still_named(file, path)) return FileLock(path, std::move(file));
  }
}

std::optional<FileLock> FileLock::try_create(const std::filesystem::path& path) {
  if (auto file = create_marked(path)) return FileLock(path, std::move(*file));
  const int descriptor = open(path.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
  if (descriptor >= 0) {
    FileLock lock(path, File(descriptor, path));
    lock_now(lock.file_);
    lock.file_.write(holder_mark());
    return lock;
  }
  if (errno != EEXIST) throw UsageError(describe_errno("create", path.native()));
  if (auto file = take_over_abandoned(path)) return FileLock(path, std::move(*file));
  return std::nullopt;
}

FileLock::~FileLock() {
  if (!path_.empty() && still_named(file_, path_)) unlink(path_.c_str());
}

bool supports_record_locks(const File& file) {
  struct flock question {};
  question.l_type = F_RDLCK;
  return fcntl(file.descriptor(), F_GETLK, &question) == 0;
}

}  // namespace mersenne
