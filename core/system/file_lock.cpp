// The part that is the same on every system.
#include "core/system/file_lock.h"

namespace mersenne {

FileLock& FileLock::operator=(FileLock&& other) noexcept {
  std::swap(path_, other.path_);
  std::swap(file_, other.file_);
  return *this;
}

}  // namespace mersenne
