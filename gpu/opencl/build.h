// Turns a program's text into code for one device.
#pragma once

#include <optional>

#include "gpu/opencl/api.h"
#include "gpu/opencl/program_cache.h"

namespace mersenne::gpu::opencl {

// Some drivers print warnings to standard error.
inline constexpr const char* kBuildOptions = "-cl-std=CL1.2 -cl-kernel-arg-info -w";

// Throws DriverError with the compiler's log.
Owned<cl_program> build(cl_context context, cl_device_id device, const Program& program,
                        const std::optional<ProgramCache>& cache);

}  // namespace mersenne::gpu::opencl
