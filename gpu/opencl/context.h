#pragma once

#include <memory>
#include <optional>

#include "gpu/opencl/api.h"
#include "gpu/opencl/program_cache.h"
#include "gpu/runtime/driver.h"

namespace mersenne::gpu::opencl {

std::unique_ptr<driver::Context> make_context(cl_platform_id platform, cl_device_id device,
                                              std::optional<ProgramCache> cache);

}  // namespace mersenne::gpu::opencl
