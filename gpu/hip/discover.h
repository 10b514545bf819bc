#pragma once

#include "gpu/runtime/backend.h"

namespace mersenne::gpu::hip {

// Throws Fault, saying why, if the driver does not start.
Discovery discover();

}  // namespace mersenne::gpu::hip
