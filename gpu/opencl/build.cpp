#include "gpu/opencl/build.h"

#include <algorithm>

#include "gpu/runtime/driver.h"

namespace mersenne::gpu::opencl {
namespace {

// OpenCL C has no launch bounds, and NVIDIA's compiler would take so many registers that only one group fits
// a unit.
std::string register_limit(unsigned warps_a_unit) {
  constexpr unsigned kSchedulers = 4, kRegistersOfALane = 512, kGrain = 8, kMost = 255;
  const unsigned warps = (warps_a_unit + kSchedulers - 1) / kSchedulers;
  return " -DREGISTERS_ARE_LIMITED -cl-nv-maxrregcount=" +
         std::to_string(std::min(kRegistersOfALane / warps / kGrain * kGrain, kMost));
}

cl_int compile(cl_program built, cl_device_id device, const Program& program) {
  const auto platform = query<cl_platform_id>(api().device_info, device, CL_DEVICE_PLATFORM);
  const auto name = query<std::string>(api().platform_info, platform, CL_PLATFORM_NAME);
  std::string options = kBuildOptions;
  // Mesa's compiler has no macro of its own, and the dialect must know it.
  if (name == "rusticl") options += " -DON_RUSTICL";
  if (name == "NVIDIA CUDA" && program.warps_a_unit > 0) options += register_limit(program.warps_a_unit);
  return api().build_program(built, 1, &device, options.c_str(), nullptr, nullptr);
}

// Null if the driver will not have it.
Owned<cl_program> from_binary(cl_context context, cl_device_id device, const Program& program,
                              const std::string& binary) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const size_t size = binary.size();
  cl_int status = CL_SUCCESS;
  Owned<cl_program> built(api().program_from_binary(context, 1, &device, &size, &bytes, nullptr, &status));
  if (status != CL_SUCCESS || compile(built.get(), device, program) != CL_SUCCESS) return nullptr;
  return built;
}

Owned<cl_program> from_source(cl_context context, cl_device_id device, const Program& program) {
  const std::string source = std::string(program.opencl_defines).append(program.opencl_source);
  const char* text = source.data();
  const size_t size = source.size();
  Owned<cl_program> built = create(api().program_from_source, context, 1U, &text, &size);
  const cl_int status = compile(built.get(), device, program);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    const auto log = query<std::string>(api().build_info, built.get(), device, CL_PROGRAM_BUILD_LOG);
    throw driver::DriverError("the OpenCL compiler refused it:\n" + log, driver::DriverError::Kind::Passing);
  }
  check(status);
  return built;
}

// Empty if the driver keeps it to itself.
std::string binary_of(cl_program program) {
  size_t size = 0;
  api().program_info(program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, nullptr);
  std::string binary(size, '\0');
  char* bytes = binary.data();
  const cl_int status = api().program_info(program, CL_PROGRAM_BINARIES, sizeof(char*), &bytes, nullptr);
  return status == CL_SUCCESS ? binary : "";
}

}  // namespace

Owned<cl_program> build(cl_context context, cl_device_id device, const Program& program,
                        const std::optional<ProgramCache>& cache) {
  if (const auto binary = cache ? cache->find(program) : std::nullopt) {
    if (Owned<cl_program> built = from_binary(context, device, program, *binary)) return built;
  }
  Owned<cl_program> built = from_source(context, device, program);
  if (cache) cache->store(program, binary_of(built.get()));
  return built;
}

}  // namespace mersenne::gpu::opencl
