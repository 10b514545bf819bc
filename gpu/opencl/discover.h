#pragma once

#include "gpu/runtime/backend.h"

namespace mersenne::gpu::opencl {

// PoCL has a cache of its own, and asking it for a binary makes it compile everything a second time.
enum class CachePrograms { OfGpus, OfAllDevices };

// GPUs come first. Throws Fault, saying why, if there is no ICD loader or no platform.
Discovery discover(CachePrograms cache = CachePrograms::OfGpus);

}  // namespace mersenne::gpu::opencl
