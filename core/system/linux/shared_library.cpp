#include "core/system/shared_library.h"

#include <dlfcn.h>

#include "core/base/errors.h"

namespace mersenne {

SharedLibrary::SharedLibrary(const std::string& name)
    : name_(name), handle_(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw Fault(dlerror());
}

void* SharedLibrary::find(const char* symbol) const { return dlsym(handle_, symbol); }

}  // namespace mersenne
