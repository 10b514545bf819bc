// Kernels are written once, in the C that OpenCL C 1.2, CUDA, HIP and host C++ share. This header spells
// what differs. A file in kernels/programs/ is one unit of compilation for a device.
#ifndef MERSENNE_KERNELS_DIALECT_H
#define MERSENNE_KERNELS_DIALECT_H

#if defined(__OPENCL_VERSION__)
#include "kernels/dialect/opencl.h"
#elif defined(__CUDACC__) || defined(__HIP__)
#include "kernels/dialect/cuda_hip.h"
#else
#include "kernels/dialect/host.h"
#endif

#include "kernels/dialect/word_arithmetic.h"

#endif
