#include "gpu/runtime/device_info.h"

#include <algorithm>
#include <array>

namespace mersenne::gpu {

std::string pci_identity(u32 bus, u32 slot) { return std::to_string(bus) + ':' + std::to_string(slot); }

bool target_has_fast_fp64(std::string_view target) {
  constexpr std::array kFast{"gfx906", "gfx908", "gfx90a", "gfx94", "gfx95",
                             "sm_60",  "sm_70",  "sm_80",  "sm_90", "sm_100"};
  return std::ranges::any_of(kFast, [&](const char* prefix) { return target.starts_with(prefix); });
}

}  // namespace mersenne::gpu
