#include "gpu/opencl/api.h"

#include <array>

#include "gpu/runtime/driver.h"

namespace mersenne::gpu::opencl {
namespace {

using ErrorKind = driver::DriverError::Kind;

constexpr cl_int kNvidiaIllegalAccess = -9999;

struct KnownError {
  cl_int status;
  const char* text;
  ErrorKind kind = ErrorKind::Passing;
};

// The errors that a user or the author of a kernel can meet. The rest go by number.
constexpr auto kKnownErrors = std::to_array<KnownError>({
    {CL_DEVICE_NOT_AVAILABLE, "the device is not available", ErrorKind::Sticky},
    {CL_COMPILER_NOT_AVAILABLE, "the driver has no compiler"},
    {CL_MEM_OBJECT_ALLOCATION_FAILURE, "out of device memory", ErrorKind::OutOfMemory},
    {CL_OUT_OF_RESOURCES, "out of resources, or a kernel failed"},
    {CL_OUT_OF_HOST_MEMORY, "out of host memory", ErrorKind::OutOfMemory},
    {CL_INVALID_COMMAND_QUEUE, "the queue was lost", ErrorKind::Sticky},
    {CL_INVALID_KERNEL_NAME, "the program has no such kernel"},
    {CL_INVALID_ARG_VALUE, "the arguments do not match its parameters"},
    {CL_INVALID_ARG_SIZE, "the arguments do not match its parameters"},
    {CL_INVALID_KERNEL_ARGS, "the arguments do not match its parameters"},
    {CL_INVALID_WORK_GROUP_SIZE, "the group is too large for this kernel"},
    {kNvidiaIllegalAccess, "illegal memory access", ErrorKind::Sticky},
});

}  // namespace

const Api& api() {
  static const Api loaded;
  return loaded;
}

void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  const std::string number = "OpenCL error " + std::to_string(status);
  for (const KnownError& error : kKnownErrors) {
    if (error.status == status) throw driver::DriverError(error.text + (" (" + number + ")"), error.kind);
  }
  throw driver::DriverError(number, ErrorKind::Passing);
}

}  // namespace mersenne::gpu::opencl
