// Offers a GPU to the prover.
#pragma once

#include <memory>

#include "core/base/log.h"
#include "core/squaring/transform_choice.h"
#include "gpu/runtime/device.h"

namespace mersenne::gpu {

// Starts nothing yet. It declines, with a notice, what the device has no transform or no memory for.
std::shared_ptr<SquaringDevice> make_squaring_device(std::shared_ptr<Device> device, Log log,
                                                     std::optional<TransformKind> wanted = {});

}  // namespace mersenne::gpu
