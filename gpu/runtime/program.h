// One unit of device code, in each form that the build embedded (cmake/Kernels.cmake).
#pragma once

#include <span>
#include <string_view>

namespace mersenne::gpu {

struct Program {
  std::string_view name;
  std::string_view opencl_source;   // with its includes resolved
  std::string_view cuda_image;      // a fatbin; empty in a build without CUDA
  std::string_view hip_image;       // a bundle of code objects; empty in a build without HIP
  std::string_view opencl_defines;  // lines that go ahead of the source, which several programs may share
  unsigned warps_a_unit =
      0;  // of 32 threads, that should fit a compute unit together; 0 if it does not matter
};

// Throws Fault if there is none of that name.
const Program& find_program(std::span<const Program> programs, std::string_view name);

}  // namespace mersenne::gpu
