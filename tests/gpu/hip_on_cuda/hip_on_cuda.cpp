// Stands in for AMD's libamdhip64 on an NVIDIA card, so that the unchanged program can run `--device hip`
// there. That tests our HIP adapter, and neither AMD's runtime nor the code compiled for AMD's cards. As in
// HIP, the device is per thread; a thread that has not set one fails, so that a forgotten call shows.
#include <cuda.h>
#include <dlfcn.h>

#include <array>
#include <cstdio>
#include <mutex>

#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>
#pragma GCC visibility pop

namespace {

constexpr int kLocalBytesOfAmd = 64 * 1024;

template <class Function>
Function* find_in_cuda(const char* symbol) {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  return library ? reinterpret_cast<Function*>(dlsym(library, symbol)) : nullptr;
}

// The two APIs number their errors alike.
#define QUOTE(text) #text
#define CUDA(symbol, ...)                                                          \
  [&] {                                                                            \
    static const auto entry = find_in_cuda<decltype(symbol)>(QUOTE(symbol));       \
    return entry ? static_cast<hipError_t>(entry(__VA_ARGS__)) : hipErrorNoDevice; \
  }()

CUdeviceptr address(void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }
CUstream native(hipStream_t stream) { return reinterpret_cast<CUstream>(stream); }
CUmodule native(hipModule_t module) { return reinterpret_cast<CUmodule>(module); }
CUfunction native(hipFunction_t function) { return reinterpret_cast<CUfunction>(function); }

thread_local int current_device = 0;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

hipError_t hipRuntimeGetVersion(int* version) {
  *version = HIP_VERSION;
  return hipSuccess;
}

const char* hipGetErrorName(hipError_t error) {
  const char* name = "unknown error";
  static_cast<void>(CUDA(cuGetErrorName, static_cast<CUresult>(error), &name));
  return name;
}

hipError_t hipGetDeviceCount(int* count) {
  const hipError_t result = CUDA(cuInit, 0);
  return result != hipSuccess ? result : CUDA(cuDeviceGetCount, count);
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    static_cast<void>(CUDA(cuDeviceGetAttribute, &value, which, device));
    return value;
  };
  std::snprintf(properties->gcnArchName, sizeof(properties->gcnArchName), "sm_%d%d",
                attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
                attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
  properties->pciBusID = attribute(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID);
  properties->pciDeviceID = attribute(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID);
  properties->integrated = attribute(CU_DEVICE_ATTRIBUTE_INTEGRATED);
  properties->multiProcessorCount = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  properties->maxThreadsPerBlock = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  properties->sharedMemPerBlock = kLocalBytesOfAmd;
  const hipError_t result = CUDA(cuDeviceTotalMem, &properties->totalGlobalMem, device);
  return result != hipSuccess ? result
                              : CUDA(cuDeviceGetName, properties->name, sizeof(properties->name), device);
}

hipError_t hipSetDevice(int device) {
  static std::mutex mutex;
  static std::array<CUcontext, 64> contexts{};
  const std::lock_guard lock(mutex);
  CUcontext& context = contexts.at(device);
  const hipError_t result = context ? hipSuccess : CUDA(cuDevicePrimaryCtxRetain, &context, device);
  current_device = device;
  return result != hipSuccess ? result : CUDA(cuCtxSetCurrent, context);
}

hipError_t hipSetDeviceFlags(unsigned flags) {
  return CUDA(cuDevicePrimaryCtxSetFlags, current_device, flags);
}

hipError_t hipMalloc(void** pointer, size_t bytes) {
  return CUDA(cuMemAlloc, reinterpret_cast<CUdeviceptr*>(pointer), bytes);
}
hipError_t hipFree(void* pointer) { return CUDA(cuMemFree, address(pointer)); }
hipError_t hipHostMalloc(void** pointer, size_t bytes, unsigned flags) {
  return CUDA(cuMemHostAlloc, pointer, bytes, flags);
}
hipError_t hipHostFree(void* pointer) { return CUDA(cuMemFreeHost, pointer); }

hipError_t hipModuleLoadData(hipModule_t* module, const void* image) {
  return CUDA(cuModuleLoadData, reinterpret_cast<CUmodule*>(module), image);
}
hipError_t hipModuleUnload(hipModule_t module) { return CUDA(cuModuleUnload, native(module)); }

hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute attribute, hipFunction_t function) {
  return CUDA(cuFuncGetAttribute, value, static_cast<CUfunction_attribute>(attribute), native(function));
}

// AMD's cards give all their local memory without being asked.
hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) {
  int static_bytes = 0;
  hipError_t result =
      CUDA(cuModuleGetFunction, reinterpret_cast<CUfunction*>(function), native(module), name);
  if (result == hipSuccess)
    result = hipFuncGetAttribute(&static_bytes, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, *function);
  if (result != hipSuccess) return result;
  return CUDA(cuFuncSetAttribute, native(*function), CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
              kLocalBytesOfAmd - static_bytes);
}

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) {
  return CUDA(cuStreamCreate, reinterpret_cast<CUstream*>(stream), flags);
}
hipError_t hipStreamDestroy(hipStream_t stream) { return CUDA(cuStreamDestroy, native(stream)); }
hipError_t hipStreamSynchronize(hipStream_t stream) { return CUDA(cuStreamSynchronize, native(stream)); }

#if HIP_VERSION_MAJOR >= 7
using UploadSource = const void*;
#else
using UploadSource = void*;
#endif
hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, UploadSource from, size_t bytes, hipStream_t stream) {
  return CUDA(cuMemcpyHtoDAsync, address(to), from, bytes, native(stream));
}
hipError_t hipMemcpyDtoHAsync(void* to, hipDeviceptr_t from, size_t bytes, hipStream_t stream) {
  return CUDA(cuMemcpyDtoHAsync, to, address(from), bytes, native(stream));
}
hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from, size_t bytes, hipStream_t stream) {
  return CUDA(cuMemcpyDtoDAsync, address(to), address(from), bytes, native(stream));
}
hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char value, size_t count, hipStream_t stream) {
  return CUDA(cuMemsetD8Async, address(to), value, count, native(stream));
}
hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count, hipStream_t stream) {
  return CUDA(cuMemsetD16Async, address(to), value, count, native(stream));
}
hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t stream) {
  return CUDA(cuMemsetD32Async, address(to), static_cast<unsigned>(value), count, native(stream));
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned groups_x, unsigned groups_y,
                                 unsigned groups_z, unsigned size_x, unsigned size_y, unsigned size_z,
                                 unsigned local_bytes, hipStream_t stream, void** arguments, void** extra) {
  return CUDA(cuLaunchKernel, native(function), groups_x, groups_y, groups_z, size_x, size_y, size_z,
              local_bytes, native(stream), arguments, extra);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
