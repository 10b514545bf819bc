#include "core/system/shortage.h"

#include <alloca.h>
#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>

#include "core/system/allocation.h"
#include "core/system/machine.h"

namespace mersenne {
namespace {

std::string_view shortage_program;  // empty until exit_on_shortage()
int shortage_status = 0;

// Allocates nothing and takes no lock, for the caller may hold any.
[[noreturn]] void exit_short_of(std::string_view cause) {
  static std::atomic_flag exiting;
  while (exiting.test_and_set()) pause();  // another thread is telling it
  const auto part = [](std::string_view text) { return iovec{const_cast<char*>(text.data()), text.size()}; };
  const std::string_view erase_progress = is_terminal(StandardStream::Error) ? "\r\x1b[K" : "";
  const std::array parts{part(erase_progress), part(shortage_program), part(": "), part(cause), part("\n")};
  [[maybe_unused]] const ssize_t written = writev(STDERR_FILENO, parts.data(), parts.size());
  _exit(shortage_status);
}

// The main thread's stack grows on demand, and with no address space left that is a SIGSEGV.
[[gnu::noinline]] void grow_stack_now() {
  constexpr rlim_t kEnough = 1 << 20;
  constexpr std::size_t kPage = 4096;
  rlimit limit{};
  if (getrlimit(RLIMIT_STACK, &limit) != 0) return;
  const std::size_t size = std::min(kEnough, limit.rlim_cur / 2);
  void* room = mmap(nullptr, size + kPage, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) exit_out_of_memory();
  munmap(room, size + kPage);
  *static_cast<volatile char*>(alloca(size)) = 0;
}

}  // namespace

void exit_on_shortage(std::string_view program, int status) {
  shortage_program = program;
  shortage_status = status;
  exit_on_failed_allocation();
  grow_stack_now();
}

void exit_out_of_memory() { exit_short_of("out of memory"); }

}  // namespace mersenne

// oneTBB starts its workers from inside its scheduler, and throws from there if it cannot: on a worker that
// aborts, and elsewhere it leaves tasks queued whose stack is gone. It has no hook, so its call lands here.
#ifndef MERSENNE_SANITIZED  // a sanitizer takes this call for itself
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] int pthread_create(pthread_t* thread,
                                                             const pthread_attr_t* attributes,
                                                             void* (*body)(void*), void* argument) noexcept {
  static const auto create = reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
  const int error = create(thread, attributes, body, argument);
  if ((error == EAGAIN || error == ENOMEM) && !mersenne::shortage_program.empty()) {
    mersenne::exit_short_of(
        "cannot start a thread: out of memory, or at the limit on processes; a lower --threads needs fewer");
  }
  return error;
}

// Short of memory as it starts, oneTBB 2022 waits on its own lock for ever before it can throw. So its call
// of tbb::detail::r1::throw_exception lands here too.
#define MERSENNE_TBB_THROW "_ZN3tbb6detail2r115throw_exceptionENS0_2d012exception_idE"
[[gnu::visibility("default")]] void on_tbb_throw(int exception) asm(MERSENNE_TBB_THROW);
void on_tbb_throw(int exception) {
  constexpr int kBadAlloc = 1;
  if (exception == kBadAlloc && !mersenne::shortage_program.empty()) mersenne::exit_out_of_memory();
  reinterpret_cast<decltype(&on_tbb_throw)>(dlsym(RTLD_NEXT, MERSENNE_TBB_THROW))(exception);
}
#endif
