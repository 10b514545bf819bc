#include "gpu/devices/registry.h"

#include <mutex>

#include "gpu/cuda/discover.h"
#include "gpu/hip/discover.h"
#include "gpu/opencl/discover.h"

namespace mersenne::gpu {
namespace {

using Discover = std::function<Discovery()>;

Discovery try_to_discover(const Discover& discover) {
  if (!discover) return {.why_missing = "this build was made without its toolkit"};
  try {
    Discovery found = discover();
    if (found.devices.empty() && found.why_missing.empty()) found.why_missing = "its driver found no device";
    return found;
  } catch (const Fault& fault) {
    return {.why_missing = fault.what()};
  }
}

Backend make_backend(std::string name, const Discover& discover) {
  struct Once {
    std::once_flag flag;
    Discovery found;
  };
  return {std::move(name), [once = std::make_shared<Once>(), discover]() -> const Discovery& {
            std::call_once(once->flag, [&] { once->found = try_to_discover(discover); });
            return once->found;
          }};
}

std::vector<Backend> make_backends() {
  Discover discover_cuda;
  Discover discover_hip;
  Discover discover_opencl;
#ifdef MERSENNE_WITH_CUDA
  discover_cuda = cuda::discover;
#endif
#ifdef MERSENNE_WITH_HIP
  discover_hip = hip::discover;
#endif
#ifdef MERSENNE_WITH_OPENCL
  discover_opencl = [] { return opencl::discover(); };
#endif
  return {make_backend("cuda", discover_cuda), make_backend("hip", discover_hip),
          make_backend("opencl", discover_opencl)};
}

}  // namespace

std::span<const Backend> backends() {
  // Never destroyed: at exit, a driver may shut down before the contexts that it made.
  static const auto* const all = new std::vector<Backend>(make_backends());
  return *all;
}

}  // namespace mersenne::gpu
