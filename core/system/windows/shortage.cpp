#include "core/system/shortage.h"

#include <gmp.h>

#include <atomic>
#include <cstdlib>
#include <exception>
#include <new>

#include "core/system/windows/win32.h"

namespace mersenne {
namespace {

std::string_view shortage_program;
int shortage_status = 0;
std::terminate_handler usual_terminate = nullptr;

void* memory_or_exit(void* memory) {
  if (memory == nullptr) exit_out_of_memory();
  return memory;
}

// oneTBB has an allocator of its own, which throws on threads where nothing catches.
[[noreturn]] void on_terminate() {
  try {
    if (std::current_exception()) throw;
  } catch (const std::bad_alloc&) {
    exit_out_of_memory();
  } catch (...) {
    usual_terminate();
  }
  std::abort();
}

}  // namespace

void exit_on_shortage(std::string_view program, int status) {
  shortage_program = program;
  shortage_status = status;
  std::set_new_handler(exit_out_of_memory);
  usual_terminate = std::set_terminate(on_terminate);
  mp_set_memory_functions(
      [](std::size_t size) { return memory_or_exit(std::malloc(size)); },
      [](void* old, std::size_t, std::size_t size) { return memory_or_exit(std::realloc(old, size)); },
      nullptr);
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
