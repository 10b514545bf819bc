// The part that is the same on every system.
#include "core/system/shared_library.h"

#include "core/base/errors.h"

namespace mersenne {

void* SharedLibrary::require(const char* symbol) const {
  void* address = find(symbol);
  if (address == nullptr) throw Fault(name_ + " has no " + symbol);
  return address;
}

}  // namespace mersenne
