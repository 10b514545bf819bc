// Preloaded into Wine. PoCL's LLVM takes over SIGQUIT and SIGUSR1, with which Wine ends and suspends threads,
// so that a program which has used OpenCL may die of SIGQUIT as it exits. Here LLVM's requests do nothing.
#include <dlfcn.h>

#include <csignal>
#include <cstring>

namespace {

bool is_in_llvm(const void* code) {
  Dl_info place{};
  return dladdr(code, &place) != 0 && std::strstr(place.dli_fname, "libLLVM") != nullptr;
}

}  // namespace

extern "C" int sigaction(int signal, const struct sigaction* action, struct sigaction* old) noexcept {
  static const auto real = reinterpret_cast<decltype(&sigaction)>(dlsym(RTLD_NEXT, "sigaction"));
  return real(signal, is_in_llvm(__builtin_return_address(0)) ? nullptr : action, old);
}

extern "C" int sigaltstack(const stack_t* stack, stack_t* old) noexcept {
  static const auto real = reinterpret_cast<decltype(&sigaltstack)>(dlsym(RTLD_NEXT, "sigaltstack"));
  return real(is_in_llvm(__builtin_return_address(0)) ? nullptr : stack, old);
}
