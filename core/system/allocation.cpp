#include "core/system/allocation.h"

#include <gmp.h>

#include <cstdlib>
#include <exception>
#include <new>

#include "core/system/shortage.h"

namespace mersenne {
namespace {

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
    usual_terminate();  // a bug, which deserves its core dump
  }
  std::abort();
}

}  // namespace

void exit_on_failed_allocation() {
  std::set_new_handler(exit_out_of_memory);
  usual_terminate = std::set_terminate(on_terminate);
  mp_set_memory_functions(
      [](std::size_t size) { return memory_or_exit(std::malloc(size)); },
      [](void* old, std::size_t, std::size_t size) { return memory_or_exit(std::realloc(old, size)); },
      nullptr);
}

}  // namespace mersenne
