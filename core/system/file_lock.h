// Locks between processes, each a file that exists for that purpose and is removed on release.
// Taking one never waits: try again after sleep_unless_stopped().
#pragma once

#include <filesystem>
#include <optional>
#include <utility>

#include "core/base/log.h"
#include "core/system/file.h"

namespace mersenne {

class FileLock {
 public:
  // Both give nothing if another holds the lock, in this process or any other, and throw UsageError if the
  // file cannot be made.

  // flock(), which the system releases however the process ends. On a file system without locks it is
  // granted, with a notice.
  static std::optional<FileLock> try_flock(const std::filesystem::path& path, const Log& log);

  // The file's existence is the lock, as with O_EXCL: the convention of GIMPS tools. One that a killed
  // process of ours left on this machine is taken over. Anyone else's is respected.
  static std::optional<FileLock> try_create(const std::filesystem::path& path);

  FileLock(FileLock&& other) noexcept
      : path_(std::exchange(other.path_, {})), file_(std::move(other.file_)) {}
  FileLock& operator=(FileLock&& other) noexcept;
  ~FileLock();

 private:
  FileLock(std::filesystem::path path, File file) : path_(std::move(path)), file_(std::move(file)) {}

  std::filesystem::path path_;
  File file_;
};

// Whether fcntl() locks, which SQLite takes, work where this file is. Some cluster file systems have none.
bool supports_record_locks(const File& file);

}  // namespace mersenne
