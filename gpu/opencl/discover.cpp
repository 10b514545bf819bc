// Lists the devices of all OpenCL platforms. One broken platform does not hide the others.
#include "gpu/opencl/discover.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "core/system/machine.h"
#include "gpu/opencl/build.h"
#include "gpu/opencl/context.h"
#include "gpu/opencl/fma_probe.h"

namespace mersenne::gpu::opencl {
namespace {

// Queries of extensions, which older headers lack.
constexpr cl_device_info kPciBusInfoKhr = 0x410F;
constexpr cl_device_info kCapabilityMajorNv = 0x4000;
constexpr cl_device_info kCapabilityMinorNv = 0x4001;
constexpr cl_device_info kPciBusNv = 0x4008;
constexpr cl_device_info kPciSlotNv = 0x4009;
constexpr cl_device_info kTopologyAmd = 0x4037;
constexpr cl_device_info kBoardNameAmd = 0x4038;

std::string name_of(cl_platform_id platform) {
  return query<std::string>(api().platform_info, platform, CL_PLATFORM_NAME);
}

class Candidate {
 public:
  Candidate(cl_platform_id platform, cl_device_id device)
      : platform_(platform), device_(device), extensions_(get<std::string>(CL_DEVICE_EXTENSIONS)) {
    const bool is_gpu = (get<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) == 0;
    const bool shares_memory = get<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY) != CL_FALSE;
    const bool has_fp64 = has("cl_khr_fp64") && fma_is_fused();
    info_ = {
        .model = model(),
        .driver = fmt::format("{} {}", name_of(platform), get<std::string>(CL_DRIVER_VERSION)),
        .identity = identity(),
        .vendor = get<cl_uint>(CL_DEVICE_VENDOR_ID),
        .kind = !is_gpu         ? DeviceKind::Cpu
                : shares_memory ? DeviceKind::IntegratedGpu
                                : DeviceKind::DiscreteGpu,
        .compute_units = get<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS),
        .memory_bytes = get<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE),
        .largest_allocation = get<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .local_memory_bytes = static_cast<u32>(get<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE)),
        .largest_group = static_cast<u32>(get<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE)),
        .view_alignment = std::max(get<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 1U),  // it is in bits
        .has_fp64 = has_fp64,
        .fast_fp64 = has_fp64 && (!is_gpu || is_data_centre_card()),
        .compiles_at_launch = !is_gpu,
    };
  }

  const DeviceInfo& info() const { return info_; }

  // Empty if it is usable.
  std::string shortcoming() const {
    const auto version = get<std::string>(CL_DEVICE_VERSION);
    if (version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1")) return "lacks OpenCL 1.2";
    if (get<cl_bool>(CL_DEVICE_AVAILABLE) == CL_FALSE) return "is not available";
    if (get<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE) return "has no compiler";
    return "";
  }

  std::shared_ptr<Device> make_device(size_t index, CachePrograms policy) const {
    DeviceInfo info = info_;
    info.name = fmt::format("opencl:{}", index);
    const bool cached = info.kind != DeviceKind::Cpu || policy == CachePrograms::OfAllDevices;
    const std::string builder = fmt::format("{}\n{}\n{}\n{}", get<std::string>(CL_DEVICE_NAME),
                                            get<std::string>(CL_DEVICE_VERSION), info.driver, kBuildOptions);
    return std::make_shared<Device>(info, [platform = platform_, device = device_, cached, builder] {
      std::optional<ProgramCache> cache;
      if (const auto folder = cached ? cache_folder() : std::nullopt)
        cache.emplace(*folder / "opencl", builder);
      return make_context(platform, device, std::move(cache));
    });
  }

 private:
  template <class Value>
  Value get(cl_device_info which) const {
    return query<Value>(api().device_info, device_, which);
  }
  // Some drivers list an extension and refuse part of it.
  template <class Value>
  std::optional<Value> get_if(std::string_view extension, cl_device_info which) const {
    try {
      return has(extension) ? std::optional(get<Value>(which)) : std::nullopt;
    } catch (const driver::DriverError&) {
      return std::nullopt;
    }
  }
  bool has(std::string_view extension) const { return extensions_.find(extension) != std::string::npos; }

  // Trying takes a context and a compilation, so the platforms on which our tests have seen it are spared.
  bool fma_is_fused() const {
    const std::string platform = name_of(platform_);
    if (platform == "NVIDIA CUDA" || platform == "Portable Computing Language" || platform == "Oclgrind") {
      return true;
    }
    return shortcoming().empty() && fuses_fma(*make_context(platform_, device_, std::nullopt));
  }

  // AMD gives the target, such as gfx90c, as the name.
  std::string model() const {
    const auto name = get<std::string>(CL_DEVICE_NAME);
    const std::string board =
        get_if<std::string>("cl_amd_device_attribute_query", kBoardNameAmd).value_or("");
    return board.empty() ? name : fmt::format("{} ({})", board, name);
  }

  std::string identity() const {
    // Domain, bus, slot and function.
    if (const auto place = get_if<std::array<cl_uint, 4>>("cl_khr_pci_bus_info", kPciBusInfoKhr)) {
      return pci_identity((*place)[1], (*place)[2]);
    }
    // Ends in bus, slot and function.
    if (const auto place = get_if<std::array<u8, 24>>("cl_amd_device_attribute_query", kTopologyAmd)) {
      return pci_identity((*place)[21], (*place)[22]);
    }
    const auto bus = get_if<cl_uint>("cl_nv_device_attribute_query", kPciBusNv);
    const auto slot_and_function = get_if<cl_uint>("cl_nv_device_attribute_query", kPciSlotNv);
    return bus && slot_and_function ? pci_identity(*bus, *slot_and_function >> 3) : "";
  }

  bool is_data_centre_card() const {
    const auto major = get_if<cl_uint>("cl_nv_device_attribute_query", kCapabilityMajorNv);
    const auto minor = get_if<cl_uint>("cl_nv_device_attribute_query", kCapabilityMinorNv);
    return target_has_fast_fp64(major && minor ? fmt::format("sm_{}{}", *major, *minor)
                                               : get<std::string>(CL_DEVICE_NAME));
  }

  cl_platform_id platform_;
  cl_device_id device_;
  std::string extensions_;
  DeviceInfo info_;
};

// Makes one of the calls that list handles. Having none is an error to them.
template <class Handle, class Entry, class... Arguments>
std::vector<Handle> list_handles(Entry* entry, Arguments... arguments) {
  cl_uint count = 0;
  if (entry(arguments..., 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Handle> handles(count);
  check(entry(arguments..., count, handles.data(), nullptr));
  return handles;
}

}  // namespace

Discovery discover(CachePrograms cache) {
  const auto platforms = list_handles<cl_platform_id>(api().platforms);
  if (platforms.empty()) throw Fault("the ICD loader found no platform");
  Discovery found;
  std::vector<Candidate> usable;
  bool rusticl_is_off = false;
  for (cl_platform_id platform : platforms) {
    try {
      const auto devices = list_handles<cl_device_id>(
          api().devices, platform, cl_device_type{CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU});
      rusticl_is_off |= devices.empty() && name_of(platform) == "rusticl";
      for (cl_device_id device : devices) {
        const Candidate candidate(platform, device);
        const std::string shortcoming = candidate.shortcoming();
        if (shortcoming.empty()) {
          usable.push_back(candidate);
        } else {
          found.why_missing = candidate.info().model + " " + shortcoming;
        }
      }
    } catch (const driver::DriverError& error) {
      found.why_missing = fmt::format("a platform failed: {}", error.what());
    }
  }
  std::ranges::stable_sort(usable, {}, [](const Candidate& candidate) { return candidate.info().kind; });
  const bool has_gpu = !usable.empty() && usable.front().info().kind != DeviceKind::Cpu;
  if (rusticl_is_off && !has_gpu && found.why_missing.empty()) {
    found.why_missing =
        "the Rusticl driver lists no device: set RUSTICL_ENABLE=radeonsi for an AMD GPU, or iris for Intel's";
  }
  for (const Candidate& candidate : usable)
    found.devices.push_back(candidate.make_device(found.devices.size(), cache));
  return found;
}

}  // namespace mersenne::gpu::opencl
