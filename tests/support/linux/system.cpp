#include "tests/support/system.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <stdexcept>

namespace mersenne {

void set_environment(const std::string& name, const std::string& value) {
  value.empty() ? unsetenv(name.c_str()) : setenv(name.c_str(), value.c_str(), 1);
}

void set_cache_home(const std::filesystem::path& folder) { set_environment("XDG_CACHE_HOME", folder); }

void prepare_for_many_threads() {
  // Linux 6.17 and later give a process as few as 16 futex buckets, and then a driver's locks wade through
  // our sleepers: the test passes, but takes a minute. Older kernels refuse this call, and do not need it.
  constexpr int kFutexHash = 78;
  constexpr unsigned long kSetSlots = 1;
  prctl(kFutexHash, kSetSlots, 1UL << 15, 0UL, 0UL);
}

TestPipe::TestPipe() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::runtime_error("cannot make a pipe");
  path_ = "/dev/fd/" + std::to_string(ends[0]);
  reader_.emplace(ends[0], "pipe");
  writer_.emplace(ends[1], "pipe");
}

}  // namespace mersenne
