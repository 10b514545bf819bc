// OpenCL promises that fma() rounds once, and our exact FP64 arithmetic rests on that. Mesa's may round
// twice.
#pragma once

#include "gpu/runtime/driver.h"

namespace mersenne::gpu::opencl {

// Tries it on the device. False too if the driver fails.
bool fuses_fma(driver::Context& context);

}  // namespace mersenne::gpu::opencl
