// Turns a unit into launches: a wheel and a sieve depth for each piece, pieces cut into jobs, and jobs of
// one shape gathered so that a launch serves thousands of exponents. No device is needed for this.
#pragma once

#include <span>
#include <vector>

#include "core/search/work_unit.h"
#include "gpu/runtime/driver.h"
#include "gpu/search/gpu_search_engine.h"
#include "kernels/search/kernel_table.h"
#include "kernels/search/layout.h"

namespace mersenne::gpu {

inline constexpr u32 kRootsPerLaunch = 1 << 20;

struct PlannedLaunch {
  const SearchKernel* kernel = nullptr;
  SearchLaunch arguments{};  // first_job counts from the start of the upload that holds it
  LaunchShape shape;
  size_t upload_start = 0;  // in LaunchPlan::jobs
};

struct LaunchPlan {
  std::vector<Piece> pieces;
  std::vector<SearchJob> jobs;
  std::vector<PlannedLaunch> launches;
  u32 sampled_piece = 0;
};

// The bits of local memory that a group has for its sieve.
u32 local_bits_for(const DeviceInfo& device, unsigned groups_per_unit, u32 fixed_bytes);

// The most positions that a segment may have.
u32 segment_capacity(const SearchKernel& kernel, const DeviceInfo& device, const SearchLimits& limits);

const SearchKernel& search_kernel_of(const KernelSpec& spec);

// `depth` scales how deep the cost model would sieve.
LaunchPlan plan_launches(const WorkUnit& unit, std::span<const KernelSpec> kernels, const DeviceInfo& device,
                         const SearchLimits& limits, double depth);

}  // namespace mersenne::gpu
