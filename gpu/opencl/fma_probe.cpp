#include "gpu/opencl/fma_probe.h"

#include <array>

namespace mersenne::gpu::opencl {

bool fuses_fma(driver::Context& context) {
  static constexpr Program kProbe{"fma_probe", R"(
    #pragma OPENCL EXTENSION cl_khr_fp64 : enable
    __kernel void probe(__global double* x) { x[2] = fma(x[0], x[1], x[2]); }
  )"};
  std::array values{1 + 0x1p-30, 1 - 0x1p-30, -1.0};  // a rounded product is 1, which leaves 0
  try {
    const auto module = context.load(kProbe);
    const auto probe = module->find_function("probe");
    const auto memory = context.allocate(sizeof values);
    const driver::Region region{memory.get(), 0, sizeof values};
    const std::array arguments{driver::Argument{.region = region}};
    const auto queue = context.make_queue();
    queue->upload(region, values.data());
    queue->launch(*probe, {.groups = 1, .group_size = 1}, arguments);
    queue->download(values.data(), region);
    queue->wait();
  } catch (const driver::DriverError&) {
    return false;
  }
  return values[2] == -0x1p-60;
}

}  // namespace mersenne::gpu::opencl
