// Offers a GPU to the prover.
#pragma once

#include <memory>

#include "core/base/log.h"
#include "core/squaring/squarer.h"
#include "gpu/runtime/device.h"

namespace mersenne::gpu {

// Starts nothing yet. It declines, with a notice, what the device lacks the FP64 or the memory for.
std::shared_ptr<SquaringDevice> make_squaring_device(std::shared_ptr<Device> device, Log log);

}  // namespace mersenne::gpu
