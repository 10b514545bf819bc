// Where this system keeps its GPU drivers.
#pragma once

#include <vector>

#include "core/base/integers.h"
#include "core/system/shared_library.h"

namespace mersenne {

// Each throws Fault with the cause.
SharedLibrary load_cuda_driver();
SharedLibrary load_hip_runtime(int major_version);
SharedLibrary load_opencl_loader();

inline constexpr u32 kUnknownVendor = 0;

// The PCI vendor of each GPU that the system offers for rendering or computing. It starts no driver.
std::vector<u32> gpu_vendors_present();

}  // namespace mersenne
