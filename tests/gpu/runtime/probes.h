// The host's side of programs/probes.h.
#pragma once

#include <numeric>
#include <vector>

#include "gpu/runtime/kernel.h"
#include "tests/gpu/runtime/affine.h"
#include "tests/gpu/support/device_test.h"

namespace mersenne::gpu {

inline Kernel probe(const std::shared_ptr<Device>& device, std::string_view entry) {
  return {device, test_program("probes"), entry};
}

inline std::vector<u32> counting(size_t count, u32 first = 0) {
  std::vector<u32> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

inline Affine some_map(u32 seed) {
  return {.addend = seed * 2654435761U, .factor = 0x9E3779B97F4A7C15 + seed};
}

inline u32 transformed(u32 value, const Affine& map) {
  return static_cast<u32>((value * map.factor + map.addend) >> 8);
}

// The message of the Fault that `action` throws; empty if it throws none.
template <class Action>
std::string fault_of(const Action& action) {
  try {
    action();
  } catch (const Fault& fault) {
    return fault.what();
  }
  return "";
}

}  // namespace mersenne::gpu
