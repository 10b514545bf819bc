// The calls of HIP's module API that we make.
#pragma once

#include <hip/hip_runtime_api.h>

#include "core/system/gpu_drivers.h"
#include "gpu/runtime/entry_point.h"

namespace mersenne::gpu::hip {

struct Api {
  using Address = hipDeviceptr_t;
  using Stream = hipStream_t;
  using Module = hipModule_t;
  using Function = hipFunction_t;
  static constexpr unsigned kNonBlockingStream = hipStreamNonBlocking;
  static constexpr auto kLargestGroup = HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
  static constexpr auto kStaticLocalBytes = HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES;

  static Address advance(Address address, size_t bytes) { return static_cast<char*>(address) + bytes; }
  void check(hipError_t result) const;  // throws DriverError

  // The major version that this build was compiled against: the layout of hipDeviceProp_t changes with it.
  SharedLibrary library = load_hip_runtime(HIP_VERSION_MAJOR);

  MERSENNE_ENTRY_POINT(runtime_version, hipRuntimeGetVersion);
  MERSENNE_ENTRY_POINT(error_name, hipGetErrorName);
  MERSENNE_ENTRY_POINT(device_count, hipGetDeviceCount);
  MERSENNE_ENTRY_POINT(device_properties, hipGetDeviceProperties);
  MERSENNE_ENTRY_POINT(set_device, hipSetDevice);
  MERSENNE_ENTRY_POINT(set_device_flags, hipSetDeviceFlags);

  // The header overloads these two with templates, which hides their types.
  hipError_t (*allocate)(void**, size_t) = library.function<hipError_t(void**, size_t)>("hipMalloc");
  hipError_t (*allocate_pinned)(void**, size_t, unsigned) =
      library.function<hipError_t(void**, size_t, unsigned)>("hipHostMalloc");
  MERSENNE_ENTRY_POINT(free, hipFree);
  MERSENNE_ENTRY_POINT(free_pinned, hipHostFree);
  MERSENNE_ENTRY_POINT(load_module, hipModuleLoadData);
  MERSENNE_ENTRY_POINT(unload_module, hipModuleUnload);
  MERSENNE_ENTRY_POINT(find_function, hipModuleGetFunction);
  MERSENNE_ENTRY_POINT(function_attribute, hipFuncGetAttribute);

  MERSENNE_ENTRY_POINT(create_stream, hipStreamCreateWithFlags);
  MERSENNE_ENTRY_POINT(destroy_stream, hipStreamDestroy);
  MERSENNE_ENTRY_POINT(wait_for_stream, hipStreamSynchronize);
  MERSENNE_ENTRY_POINT(upload, hipMemcpyHtoDAsync);
  MERSENNE_ENTRY_POINT(download, hipMemcpyDtoHAsync);
  MERSENNE_ENTRY_POINT(copy, hipMemcpyDtoDAsync);
  MERSENNE_ENTRY_POINT(fill_8, hipMemsetD8Async);
  MERSENNE_ENTRY_POINT(fill_16, hipMemsetD16Async);
  MERSENNE_ENTRY_POINT(fill_32, hipMemsetD32Async);
  MERSENNE_ENTRY_POINT(launch, hipModuleLaunchKernel);
};

}  // namespace mersenne::gpu::hip
