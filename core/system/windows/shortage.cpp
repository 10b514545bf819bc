#include "core/system/shortage.h"

#include <atomic>
#include <cstdlib>

#include "core/system/allocation.h"
#include "core/system/windows/win32.h"

namespace mersenne {
namespace {

std::string_view shortage_program;
int shortage_status = 0;

}  // namespace

void exit_on_shortage(std::string_view program, int status) {
  shortage_program = program;
  shortage_status = status;
  exit_on_failed_allocation();
}

// Allocates nothing and takes no lock, for the caller may hold any.
void exit_out_of_memory() {
  static std::atomic_flag exiting;
  if (exiting.test_and_set()) Sleep(INFINITE);  // another thread is telling it
  for (const std::string_view part : {shortage_program, std::string_view(": out of memory\n")}) {
    DWORD written = 0;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), part.data(), static_cast<DWORD>(part.size()), &written,
              nullptr);
  }
  TerminateProcess(GetCurrentProcess(), shortage_status);
  std::abort();
}

}  // namespace mersenne
