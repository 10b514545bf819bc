// The calls of CUDA's driver API that we make. The driver brings the library, so users need no toolkit.
#pragma once

#include <cuda.h>

#include "core/system/gpu_drivers.h"
#include "gpu/runtime/entry_point.h"

namespace mersenne::gpu::cuda {

struct Api {
  using Address = CUdeviceptr;
  using Stream = CUstream;
  using Module = CUmodule;
  using Function = CUfunction;
  static constexpr unsigned kNonBlockingStream = CU_STREAM_NON_BLOCKING;
  static constexpr auto kLargestGroup = CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
  static constexpr auto kStaticLocalBytes = CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES;

  static Address advance(Address address, size_t bytes) { return address + bytes; }
  void check(CUresult result) const;  // throws DriverError

  SharedLibrary library = load_cuda_driver();

  MERSENNE_ENTRY_POINT(init, cuInit);
  MERSENNE_ENTRY_POINT(driver_version, cuDriverGetVersion);
  MERSENNE_ENTRY_POINT(error_name, cuGetErrorName);
  MERSENNE_ENTRY_POINT(error_text, cuGetErrorString);
  MERSENNE_ENTRY_POINT(device_count, cuDeviceGetCount);
  MERSENNE_ENTRY_POINT(device_at, cuDeviceGet);
  MERSENNE_ENTRY_POINT(device_name, cuDeviceGetName);
  MERSENNE_ENTRY_POINT(device_memory, cuDeviceTotalMem);
  MERSENNE_ENTRY_POINT(device_attribute, cuDeviceGetAttribute);
  MERSENNE_ENTRY_POINT(set_context_flags, cuDevicePrimaryCtxSetFlags);
  MERSENNE_ENTRY_POINT(retain_context, cuDevicePrimaryCtxRetain);
  MERSENNE_ENTRY_POINT(release_context, cuDevicePrimaryCtxRelease);
  MERSENNE_ENTRY_POINT(set_context, cuCtxSetCurrent);

  MERSENNE_ENTRY_POINT(allocate, cuMemAlloc);
  MERSENNE_ENTRY_POINT(free, cuMemFree);
  MERSENNE_ENTRY_POINT(allocate_pinned, cuMemHostAlloc);
  MERSENNE_ENTRY_POINT(free_pinned, cuMemFreeHost);
  MERSENNE_ENTRY_POINT(load_module, cuModuleLoadData);
  MERSENNE_ENTRY_POINT(unload_module, cuModuleUnload);
  MERSENNE_ENTRY_POINT(find_function, cuModuleGetFunction);
  MERSENNE_ENTRY_POINT(function_attribute, cuFuncGetAttribute);
  MERSENNE_ENTRY_POINT(set_function_attribute, cuFuncSetAttribute);

  MERSENNE_ENTRY_POINT(create_stream, cuStreamCreate);
  MERSENNE_ENTRY_POINT(destroy_stream, cuStreamDestroy);
  MERSENNE_ENTRY_POINT(wait_for_stream, cuStreamSynchronize);
  MERSENNE_ENTRY_POINT(upload, cuMemcpyHtoDAsync);
  MERSENNE_ENTRY_POINT(download, cuMemcpyDtoHAsync);
  MERSENNE_ENTRY_POINT(copy, cuMemcpyDtoDAsync);
  MERSENNE_ENTRY_POINT(fill_8, cuMemsetD8Async);
  MERSENNE_ENTRY_POINT(fill_16, cuMemsetD16Async);
  MERSENNE_ENTRY_POINT(fill_32, cuMemsetD32Async);
  MERSENNE_ENTRY_POINT(launch, cuLaunchKernel);
  MERSENNE_ENTRY_POINT(launch_with_attributes, cuLaunchKernelEx);

  // Null before CUDA 12.4.
  using ParameterInfo = CUresult(CUfunction, size_t index, size_t* offset, size_t* size);
  ParameterInfo* parameter_info = reinterpret_cast<ParameterInfo*>(library.find("cuFuncGetParamInfo"));
};

}  // namespace mersenne::gpu::cuda
