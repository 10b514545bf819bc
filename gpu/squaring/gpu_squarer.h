// Squaring on a device, by an irrational-base discrete weighted transform (Crandall and Fagin).
#pragma once

#include <memory>

#include "gpu/runtime/device.h"
#include "gpu/squaring/transform_plan.h"

namespace mersenne::gpu {

// Throws Fault, or OutOfDeviceMemory.
std::unique_ptr<Squarer> make_gpu_squarer(const std::shared_ptr<Device>& device,
                                          const SquarerRequest& request, const TransformPlan& plan);

}  // namespace mersenne::gpu
