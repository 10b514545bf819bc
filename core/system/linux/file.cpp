#include "core/system/file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <utility>

#include "core/base/errors.h"
#include "core/base/stop.h"

namespace mersenne {
namespace {

// Waits until poll() reports `events`. Throws Interrupted if it would have to wait after a stop.
void wait_until_ready(int descriptor, short events, const std::stop_token& stop) {
  constexpr int kPollMilliseconds = 50;
  pollfd request{descriptor, events, 0};
  while (true) {
    const int ready = poll(&request, 1, kPollMilliseconds);
    if (ready > 0 || (ready < 0 && errno != EINTR)) return;  // the read or write names any error
    throw_if_stopped(stop);
  }
}

}  // namespace

File File::open_to_read(const std::filesystem::path& path) {
  // Without O_NONBLOCK, opening a named pipe would wait for its writer, deaf to a stop request.
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) throw UsageError(describe_errno("open", path.native()));
  File file(descriptor, path);
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    throw UsageError(fmt::format("cannot read {}: it is a folder", file.name()));
  }
  return file;
}

File File::standard_input() { return {fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), "standard input"}; }
File File::standard_output() { return {fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), "standard output"}; }

File::File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) throw Fault(describe_errno("use", name_));
  regular_ = S_ISREG(status.st_mode);
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::size_t File::read_some(std::span<char> buffer, const std::stop_token& stop) {
  while (true) {
    if (!regular_) wait_until_ready(descriptor_, POLLIN, stop);
    const ssize_t count = read(descriptor_, buffer.data(), buffer.size());
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno != EINTR && errno != EAGAIN) throw Fault(describe_errno("read", name_));
  }
}

void File::write(std::string_view bytes, const std::stop_token& stop) {
  while (!bytes.empty()) {
    if (!regular_) wait_until_ready(descriptor_, POLLOUT, stop);
    // A pipe that is ready takes PIPE_BUF bytes without blocking, and no more is promised.
    const std::size_t size = regular_ ? bytes.size() : std::min<std::size_t>(bytes.size(), PIPE_BUF);
    const ssize_t count = ::write(descriptor_, bytes.data(), size);
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno != EINTR && errno != EAGAIN) {
      throw Fault(describe_errno("write", name_));
    }
  }
}

void File::sync() {
  const bool failed =
      fsync(descriptor_) != 0 && errno != EINVAL && errno != EROFS;  // these have no disk behind
  if (failed) throw Fault(describe_errno("write", name_));
}

}  // namespace mersenne
