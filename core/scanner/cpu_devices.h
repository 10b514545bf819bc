// The CPU's entry in the list of devices.
#pragma once

#include "core/devices/device_set.h"
#include "core/squaring/transform_choice.h"

namespace mersenne {

// `--device cpu --threads N`. Any number of threads may be asked for; 0 means every core.
DeviceChoice cpu_alone(u64 threads = 0, std::optional<TransformKind> transform = {});

}  // namespace mersenne
