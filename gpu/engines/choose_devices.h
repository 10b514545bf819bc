// Joins the GPU back ends to core/, which knows only their interfaces.
#pragma once

#include <string_view>

#include "core/devices/device_set.h"
#include "core/squaring/transform_choice.h"

namespace mersenne::gpu {

// For `--device LIST --threads N`; 0 threads means every core. Throws UsageError for a bad list, or for a
// named device that is absent. No other driver starts yet.
DeviceChoice choose_devices(std::string_view list, u64 threads, const RunContext& context,
                            std::optional<TransformKind> transform = {});

}  // namespace mersenne::gpu
