// What the passes of both GPU transforms share on the host.
#pragma once

#include <memory>

#include "gpu/programs/programs.h"
#include "gpu/squaring/receipts.h"
#include "gpu/squaring/transform_plan.h"
#include "kernels/squaring/spectrum_layout.h"

namespace mersenne::gpu {

// The kernels that every squaring program has.
struct PassKernels {
  PassKernels(const std::shared_ptr<Device>& device, const Program& program, u32 carry_variant)
      : carry(device, program, "carry_pass_" + std::to_string(carry_variant)),
        strided(device, program, "strided_pass"),
        square(device, program, "square_pass"),
        multiply(device, program, "multiply_pass"),
        spectrum(device, program, "spectrum_pass"),
        correlation(device, program, "correlation_pass") {}

  Kernel carry;
  Kernel strided;
  Kernel square;
  Kernel multiply;
  Kernel spectrum;
  Kernel correlation;
};

inline LaunchShape carry_shape(const TransformPlan& plan) {
  return {.groups = groups_for(plan.width, CARRY_GROUP - CARRY_OVERLAP), .group_size = CARRY_GROUP};
}

template <class Point>
LaunchShape shape_of_tiles(const View<Point>& points, u32 tile_points) {
  return {.groups = static_cast<u32>(points.size() / tile_points),
          .group_size = tile_points / TILE_RADIX,
          .local_bytes = static_cast<u32>(tile_points * sizeof(Point))};
}

template <class Point>
LaunchShape spectrum_shape(const View<Point>& points, const SpectrumSlice& slice) {
  return shape_of_tiles(points.first(slice.tiles << slice.tile_bits), 1U << slice.tile_bits);
}

inline LaunchShape correlation_shape(const SpectrumSlice& slice) {
  return {groups_for(slice.tiles << slice.tile_bits, CORRELATION_GROUP), CORRELATION_GROUP};
}

}  // namespace mersenne::gpu
