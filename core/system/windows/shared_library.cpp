#include "core/system/shared_library.h"

#include "core/base/errors.h"
#include "core/system/windows/win32.h"

namespace mersenne {

// From System32, where drivers put theirs, or from beside the program: never from the working folder.
SharedLibrary::SharedLibrary(const std::string& name)
    : name_(name),
      handle_(
          LoadLibraryExW(std::filesystem::path(name).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)) {
  if (handle_ == nullptr) throw Fault(win32::describe_last_error("load", name));
}

void* SharedLibrary::find(const char* symbol) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), symbol));
}

}  // namespace mersenne
