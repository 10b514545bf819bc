// A GPU's engines, with every call under its watchdog.
#pragma once

#include "core/devices/device_set.h"
#include "core/devices/watchdog.h"

namespace mersenne {

DeviceEngines under_watchdog(DeviceEngines engines, const std::shared_ptr<Watchdog>& watchdog);

}  // namespace mersenne
