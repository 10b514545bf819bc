// Linux only: a DLL's symbols are always its own.
#include <dlfcn.h>

#include "gpu/runtime/stream.h"
#include "tests/gpu/support/device_test.h"

namespace mersenne::gpu {
namespace {

class AdapterSymbols : public DeviceTest {};

TEST_P(AdapterSymbols, StayLocal) {
  const Stream started(device());
  for (const char* symbol : {"clGetPlatformIDs", "hipGetDeviceCount"}) {
    EXPECT_EQ(dlsym(RTLD_DEFAULT, symbol), nullptr) << symbol;
  }
}

ON_EVERY_DEVICE(AdapterSymbols);

}  // namespace
}  // namespace mersenne::gpu
