#include "core/system/gpu_drivers.h"

#include <fmt/format.h>

namespace mersenne {

SharedLibrary load_cuda_driver() { return SharedLibrary("nvcuda.dll"); }
SharedLibrary load_opencl_loader() { return SharedLibrary("OpenCL.dll"); }

SharedLibrary load_hip_runtime(int major_version) {
  return SharedLibrary(major_version < 6 ? "amdhip64.dll" : fmt::format("amdhip64_{}.dll", major_version));
}

// Only a driver could tell.
std::vector<u32> gpu_vendors_present() { return {kUnknownVendor}; }

}  // namespace mersenne
