#include "gpu/devices/registry.h"

#include <mutex>

#include "gpu/cuda/discover.h"
#include "gpu/hip/discover.h"
#include "gpu/opencl/discover.h"

namespace mersenne::gpu {
namespace {

#include "why_not_built.inc"

using Discover = std::function<Discovery()>;

Discover not_built(const char* why) {
  return [why] { return Discovery{.why_missing = why}; };
}

Discovery try_to_discover(const Discover& discover) {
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
  Discover discover_cuda = not_built(kWhyNoCuda);
  Discover discover_hip = not_built(kWhyNoHip);
  Discover discover_opencl = not_built(kWhyNoOpenCl);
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
