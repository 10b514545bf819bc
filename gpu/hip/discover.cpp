// The HIP adapter: what sets it apart from CUDA. The rest is gpu/module_api/context.h.
#include "gpu/hip/discover.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "gpu/hip/api.h"
#include "gpu/module_api/context.h"

namespace mersenne::gpu::hip {
namespace {

using ErrorKind = driver::DriverError::Kind;

ErrorKind kind_of(hipError_t result) {
  constexpr std::array kSticky{hipErrorECCNotCorrectable, hipErrorIllegalAddress,
                               hipErrorLaunchTimeOut,     hipErrorAssert,
                               hipErrorLaunchFailure,     hipErrorUnknown};
  if (result == hipErrorOutOfMemory) return ErrorKind::OutOfMemory;
  return std::ranges::count(kSticky, result) != 0 ? ErrorKind::Sticky : ErrorKind::Passing;
}

class Binding {
 public:
  using Api = hip::Api;

  Binding(const Api& api, int ordinal, bool on_nvidia) : api_(api), ordinal_(ordinal), on_nvidia_(on_nvidia) {
    api_.check(api_.set_device(ordinal_));
    api_.check(api_.set_device_flags(hipDeviceScheduleBlockingSync));
  }

  const Api& api() const { return api_; }
  void make_current() const { static_cast<void>(api_.set_device(ordinal_)); }
  std::string_view image_of(const Program& program) const {
    return on_nvidia_ ? program.cuda_image : program.hip_image;
  }
  static void allow_large_local_memory(hipFunction_t /*function*/, int /*static_local_bytes*/) {}
  static std::optional<size_t> parameter_size(hipFunction_t /*function*/, size_t /*index*/) {
    return std::nullopt;
  }
  static bool launch_overlapping(hipFunction_t /*function*/, const LaunchShape& /*shape*/,
                                 hipStream_t /*stream*/, void** /*arguments*/) {
    return false;
  }

 private:
  const Api& api_;
  int ordinal_;
  bool on_nvidia_;
};

// Code objects run on exactly the target that they were compiled for.
bool has_code_for(std::string_view target) {
  constexpr std::string_view kTargets = "," MERSENNE_HIP_TARGETS ",";
  return kTargets.find(fmt::format(",{},", target)) != std::string_view::npos;
}

void add_device(Discovery& found, const Api& api, int ordinal, int version) {
  hipDeviceProp_t properties{};
  api.check(api.device_properties(&properties, ordinal));
  const std::string_view features = properties.gcnArchName;  // such as gfx90a:sramecc+:xnack-
  const std::string_view target = features.substr(0, features.find(':'));
  const std::string model = properties.name[0] != '\0' ? properties.name : std::string(target);
  const bool on_nvidia = target.starts_with("sm_");  // there, HIP takes CUDA's images
  if (!on_nvidia && !has_code_for(target)) {
    found.why_missing = fmt::format(
        "this build has no code for {}: configure with -DMERSENNE_HIP_ARCHITECTURES={}", model, target);
    return;
  }
  const DeviceInfo info{
      .name = fmt::format("hip:{}", ordinal),
      .model = model,
      .driver = fmt::format("HIP {}.{}", version / 10'000'000, version / 100'000 % 100),
      .identity = pci_identity(properties.pciBusID, properties.pciDeviceID),
      .vendor = on_nvidia ? kVendorNvidia : kVendorAmd,
      .kind = properties.integrated != 0 ? DeviceKind::IntegratedGpu : DeviceKind::DiscreteGpu,
      .compute_units = static_cast<u32>(properties.multiProcessorCount),
      .memory_bytes = properties.totalGlobalMem,
      .largest_allocation = properties.totalGlobalMem,
      .local_memory_bytes = static_cast<u32>(properties.sharedMemPerBlock),
      .largest_group = static_cast<u32>(properties.maxThreadsPerBlock),
      .view_alignment = kModuleApiAlignment,
      .has_fp64 = true,
      .fast_fp64 = target_has_fast_fp64(target),
  };
  found.devices.push_back(std::make_shared<Device>(info, [&api, ordinal, on_nvidia] {
    return std::make_unique<ModuleApiContext<Binding>>(api, ordinal, on_nvidia);
  }));
}

}  // namespace

void Api::check(hipError_t result) const {
  if (result != hipSuccess) throw driver::DriverError(error_name(result), kind_of(result));
}

Discovery discover() {
  static const Api api;
  int count = 0;
  const hipError_t result = api.device_count(&count);
  if (result == hipErrorNoDevice) return {};
  api.check(result);
  int version = 0;
  api.check(api.runtime_version(&version));
  Discovery found;
  for (int ordinal = 0; ordinal < count; ++ordinal) add_device(found, api, ordinal, version);
  return found;
}

}  // namespace mersenne::gpu::hip
