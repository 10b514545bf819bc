#include "core/system/shared_library.h"

#include <dlfcn.h>

#include "core/base/errors.h"

namespace mersenne {

SharedLibrary::SharedLibrary(const std::string& name)
    : name_(name), handle_(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw Fault(dlerror());
}

void* SharedLibrary::find(const char* symbol) const { return dlsym(handle_, symbol); }

void* SharedLibrary::require(const char* symbol) const {
  void* address = find(symbol);
  if (address == nullptr) throw Fault(name_ + " has no " + symbol);
  return address;
}

}  // namespace mersenne
