#include "core/system/gpu_drivers.h"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "core/base/errors.h"

namespace mersenne {

SharedLibrary load_cuda_driver() { return SharedLibrary("libcuda.so.1"); }
SharedLibrary load_opencl_loader() { return SharedLibrary("libOpenCL.so.1"); }

// AMD's own packages do not always put their folder on the library path.
SharedLibrary load_hip_runtime(int major_version) {
  const std::string name = fmt::format("libamdhip64.so.{}", major_version);
  try {
    return SharedLibrary(name);
  } catch (const Fault&) {
    const std::string in_rocm = "/opt/rocm/lib/" + name;
    if (!std::filesystem::exists(in_rocm)) throw;
    return SharedLibrary(in_rocm);
  }
}

std::vector<u32> gpu_vendors_present() {
  std::vector<u32> vendors;
  std::error_code error;
  for (const auto& node : std::filesystem::directory_iterator("/dev/dri", error)) {
    const std::string name = node.path().filename();
    if (!name.starts_with("renderD")) continue;
    u32 vendor = kUnknownVendor;  // stays so for a GPU that is not on the PCI bus
    std::ifstream("/sys/class/drm/" + name + "/device/vendor") >> std::hex >> vendor;
    vendors.push_back(vendor);
  }
  return vendors;
}

}  // namespace mersenne
