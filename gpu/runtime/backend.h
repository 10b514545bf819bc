// A back end is a name and a way to list its devices.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gpu/runtime/device.h"

namespace mersenne::gpu {

using DeviceList = std::vector<std::shared_ptr<Device>>;

struct Discovery {
  DeviceList devices;
  std::string why_missing;  // why there are no devices, or why some card is not among them
};

struct Backend {
  std::string name;  // such as "cuda"
  // The first call starts the driver, but no context. Later calls give the same devices. Thread-safe.
  std::function<const Discovery&()> discover;
};

}  // namespace mersenne::gpu
