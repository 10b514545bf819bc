#include "tests/support/system.h"

#include <fmt/format.h>
#include <io.h>
#include <windows.h>

#include <atomic>
#include <cstdlib>

namespace mersenne {

void set_environment(const std::string& name, const std::string& value) {
  _putenv_s(name.c_str(), value.c_str());
}

void set_cache_home(const std::filesystem::path& folder) { _wputenv_s(L"LOCALAPPDATA", folder.c_str()); }

void prepare_for_many_threads() {}

TestPipe::TestPipe() {
  static std::atomic<unsigned> pipes{0};
  path_ = fmt::format(R"(\\.\pipe\mersenne-scan-test-{}-{})", GetCurrentProcessId(), pipes++);
  HANDLE pipe = CreateNamedPipeW(path_.c_str(), PIPE_ACCESS_OUTBOUND, PIPE_TYPE_BYTE, 1, 4096, 0, 0, nullptr);
  writer_.emplace(_open_osfhandle(reinterpret_cast<std::intptr_t>(pipe), 0), "pipe");
}

}  // namespace mersenne
