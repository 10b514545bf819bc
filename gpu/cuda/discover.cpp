// The CUDA adapter: what sets it apart from HIP. The rest is gpu/module_api/context.h.
#include "gpu/cuda/discover.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "gpu/cuda/api.h"
#include "gpu/module_api/context.h"

namespace mersenne::gpu::cuda {
namespace {

using ErrorKind = driver::DriverError::Kind;

ErrorKind kind_of(CUresult result) {
  switch (result) {
    case CUDA_ERROR_OUT_OF_MEMORY:
      return ErrorKind::OutOfMemory;
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_UNKNOWN:
      return ErrorKind::Sticky;
    default:
      return ErrorKind::Passing;
  }
}

// Holds the device's primary context.
class Binding {
 public:
  using Api = cuda::Api;

  Binding(const Api& api, CUdevice device, u32 local_memory_bytes)
      : api_(api), device_(device), local_memory_bytes_(static_cast<int>(local_memory_bytes)) {
    api_.check(api_.set_context_flags(device_, CU_CTX_SCHED_BLOCKING_SYNC));
    api_.check(api_.retain_context(&context_, device_));
  }
  Binding(const Binding&) = delete;
  Binding& operator=(const Binding&) = delete;
  ~Binding() { api_.release_context(device_); }

  const Api& api() const { return api_; }
  void make_current() const { api_.set_context(context_); }
  static std::string_view image_of(const Program& program) { return program.cuda_image; }

  // The largest carve-out lets several such groups share a unit. It comes out of the L1 cache, so other
  // kernels keep the driver's choice.
  void allow_large_local_memory(CUfunction function, int static_local_bytes) const {
    make_current();
    api_.check(api_.set_function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                           local_memory_bytes_ - static_local_bytes));
    api_.check(api_.set_function_attribute(function, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                                           CU_SHAREDMEM_CARVEOUT_MAX_SHARED));
  }

  std::optional<size_t> parameter_size(CUfunction function, size_t index) const {
    if (api_.parameter_info == nullptr) return std::nullopt;
    size_t offset = 0;
    size_t size = 0;
    make_current();
    const CUresult result = api_.parameter_info(function, index, &offset, &size);
    if (result == CUDA_ERROR_INVALID_VALUE) return 0;
    return result == CUDA_SUCCESS ? std::optional(size) : std::nullopt;
  }

  // Code that was written for an older card does not wait for the launch before it, even on a newer one.
  bool launch_overlapping(CUfunction function, const LaunchShape& shape, CUstream stream,
                          void** arguments) const {
    constexpr int kFirstThatWaits = 90;
    int written_for = 0;
    make_current();
    api_.check(api_.function_attribute(&written_for, CU_FUNC_ATTRIBUTE_PTX_VERSION, function));
    if (written_for < kFirstThatWaits) return false;
    CUlaunchAttribute overlap{.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION};
    overlap.value.programmaticStreamSerializationAllowed = 1;
    const CUlaunchConfig config{shape.groups, 1,        1, shape.group_size, 1, 1, shape.local_bytes,
                                stream,       &overlap, 1};
    api_.check(api_.launch_with_attributes(&config, function, arguments, nullptr));
    return true;
  }

 private:
  const Api& api_;
  CUdevice device_;
  int local_memory_bytes_;
  CUcontext context_ = nullptr;
};

std::string version_text(int version) {
  return fmt::format("CUDA {}.{}", version / 1000, version % 1000 / 10);
}

// Machine code runs on later cards of its own major version. PTX runs on any later card, if the driver knows
// the toolkit that wrote it.
bool has_code_for(u32 capability, int driver_version) {
  constexpr std::array kMachineCodes{MERSENNE_CUDA_MACHINE_CODES};
  const auto runs = [&](u32 code) { return code / 10 == capability / 10 && code <= capability; };
  return std::ranges::any_of(kMachineCodes, runs) ||
         (capability >= MERSENNE_CUDA_PTX && driver_version >= CUDA_VERSION);
}

void add_device(Discovery& found, const Api& api, int ordinal, int driver_version) {
  CUdevice device = 0;
  api.check(api.device_at(&device, ordinal));
  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    api.check(api.device_attribute(&value, which, device));
    return static_cast<u32>(value);
  };
  std::array<char, 256> model{};
  api.check(api.device_name(model.data(), model.size() - 1, device));
  const u32 capability = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10 +
                         attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  if (!has_code_for(capability, driver_version)) {
    found.why_missing = fmt::format("this build has no code that {} (sm_{}) can run with a driver for {}",
                                    model.data(), capability, version_text(driver_version));
    return;
  }
  size_t memory = 0;
  api.check(api.device_memory(&memory, device));
  const DeviceInfo info{
      .name = fmt::format("cuda:{}", ordinal),
      .model = model.data(),
      .driver = version_text(driver_version),
      .identity = pci_identity(attribute(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID),
                               attribute(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID)),
      .vendor = kVendorNvidia,
      .kind = attribute(CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0 ? DeviceKind::IntegratedGpu
                                                             : DeviceKind::DiscreteGpu,
      .compute_units = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
      .memory_bytes = memory,
      .largest_allocation = memory,
      .local_memory_bytes = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
      .largest_group = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
      .view_alignment = kModuleApiAlignment,
      .has_fp64 = true,
      .fast_fp64 = attribute(CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO) <= 4,
  };
  found.devices.push_back(std::make_shared<Device>(info, [&api, device, local = info.local_memory_bytes] {
    return std::make_unique<ModuleApiContext<Binding>>(api, device, local);
  }));
}

}  // namespace

void Api::check(CUresult result) const {
  if (result == CUDA_SUCCESS) return;
  const char* name = nullptr;
  const char* text = nullptr;
  error_name(result, &name);
  error_text(result, &text);
  throw driver::DriverError(name && text ? fmt::format("{} ({})", text, name)
                                         : fmt::format("CUDA error {}", static_cast<int>(result)),
                            kind_of(result));
}

Discovery discover() {
  static const Api api;
  int driver_version = 0;
  api.check(api.driver_version(&driver_version));
  if (driver_version / 1000 < CUDA_VERSION / 1000) {
    throw Fault(fmt::format("the driver is for {}, and this build needs CUDA {}",
                            version_text(driver_version), CUDA_VERSION / 1000));
  }
  api.check(api.init(0));
  int count = 0;
  api.check(api.device_count(&count));
  Discovery found;
  for (int ordinal = 0; ordinal < count; ++ordinal) add_device(found, api, ordinal, driver_version);
  return found;
}

}  // namespace mersenne::gpu::cuda
