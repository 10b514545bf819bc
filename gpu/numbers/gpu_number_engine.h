#pragma once

#include <memory>

#include "core/math/number_engine.h"
#include "gpu/runtime/device.h"

namespace mersenne::gpu {

// The device starts on first use. Its answers are checked, and a wrong one is a Fault: to carry on after
// that, see with_cpu_fallback() in core/devices/cpu_fallback.h.
std::unique_ptr<NumberEngine> make_number_engine(const std::shared_ptr<Device>& device);

}  // namespace mersenne::gpu
