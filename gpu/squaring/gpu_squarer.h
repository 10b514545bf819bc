// Squaring on a device, by an irrational-base discrete weighted transform (Crandall and Fagin).
#pragma once

#include <memory>

#include "core/squaring/transform_choice.h"
#include "gpu/runtime/device.h"
#include "gpu/squaring/transform_plan.h"

namespace mersenne::gpu {

// The most points that a group of this device can transform.
u32 tile_points_for(const DeviceInfo& device, TransformKind kind);

// Nothing if no length serves.
std::optional<TransformPlan> plan_transform(const DeviceInfo& device, TransformKind kind,
                                            const SquarerRequest& request);

// A plan with no primes needs FP64. Throws Fault, or OutOfDeviceMemory.
std::unique_ptr<Squarer> make_gpu_squarer(const std::shared_ptr<Device>& device,
                                          const SquarerRequest& request, const TransformPlan& plan);

}  // namespace mersenne::gpu
