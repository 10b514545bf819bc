// What is known of a device before any context exists on it.
#pragma once

#include <string>
#include <string_view>

#include "core/base/integers.h"

namespace mersenne::gpu {

// Cpu is an OpenCL platform that runs on the host's cores, such as PoCL, or a simulator.
enum class DeviceKind { DiscreteGpu, IntegratedGpu, Cpu };

struct DeviceInfo {
  std::string name;  // as `--device` spells it, such as "cuda:0"
  std::string model;
  std::string driver;
  // The card's place on the PCI bus, which every API gives alike. Empty where the driver does not tell.
  std::string identity;
  u32 vendor = 0;  // PCI vendor id
  DeviceKind kind = DeviceKind::DiscreteGpu;
  u32 compute_units = 0;
  u64 memory_bytes = 0;
  u64 largest_allocation = 0;
  u32 local_memory_bytes = 0;  // the most that one group may use, static and dynamic together
  u32 largest_group = 0;
  u32 view_alignment = 0;  // a view that is passed to a kernel starts at a multiple of this many bytes
  bool has_fp64 = false;
  // At least a quarter of the FP32 rate. A hint: only a measurement can tell for sure.
  bool fast_fp64 = false;
  bool compiles_at_launch = false;

  // The rest is for the display and the driver, or for the host where the memory is its own.
  u64 usable_memory() const { return memory_bytes / 8 * (kind == DeviceKind::DiscreteGpu ? 7 : 4); }
};

// Leaves out the PCI domain, which some drivers do not report.
std::string pci_identity(u32 bus, u32 slot);

// For the APIs that have no query for it. A target is such as "gfx90a" or "sm_90".
bool target_has_fast_fp64(std::string_view target);

inline constexpr u32 kVendorNvidia = 0x10DE;
inline constexpr u32 kVendorAmd = 0x1002;

}  // namespace mersenne::gpu
