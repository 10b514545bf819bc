// For LD_PRELOAD: a system that refuses what the environment says.
//   SHIM_THREADS=N        only N threads can be started
//   SHIM_FOLDER_SYNC=E    syncing a folder fails with errno E
#include <dlfcn.h>
#include <sys/stat.h>
#include <sys/types.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

namespace {

int sync_unless_folder(const char* function, int descriptor) {
  const char* error = std::getenv("SHIM_FOLDER_SYNC");
  struct stat status {};
  if (error != nullptr && fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode)) {
    errno = std::atoi(error);
    return -1;
  }
  return reinterpret_cast<int (*)(int)>(dlsym(RTLD_NEXT, function))(descriptor);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

int fsync(int descriptor) { return sync_unless_folder("fsync", descriptor); }
int fdatasync(int descriptor) { return sync_unless_folder("fdatasync", descriptor); }

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*),
                   void* argument) noexcept {
  static std::atomic<int> started{0};
  const char* most = std::getenv("SHIM_THREADS");
  if (most != nullptr && started++ >= std::atoi(most)) return EAGAIN;
  return reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"))(thread, attributes,
                                                                                         body, argument);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
