// A layer for the OpenCL loader (OPENCL_LAYERS). After $HANG_AFTER launches, none returns, and the file
// "hung" appears.
#include <CL/cl_layer.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <string>
#include <thread>

namespace {

const cl_icd_dispatch* driver = nullptr;
cl_icd_dispatch layer{};

template <class... Arguments>
cl_int launch_or_hang(Arguments... arguments) {
  static std::atomic<long> launches_left = std::stol(std::getenv("HANG_AFTER"));
  if (launches_left-- > 0) return driver->clEnqueueNDRangeKernel(arguments...);
  std::ofstream("hung").close();
  while (true) std::this_thread::sleep_for(std::chrono::hours(1));
}

template <class... Arguments>
cl_int list_or_hang(Arguments... arguments) {
  while (std::getenv("HANG_IN_DISCOVERY") != nullptr) std::this_thread::sleep_for(std::chrono::hours(1));
  return driver->clGetDeviceIDs(arguments...);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the loader looks for these names
[[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_layer_info /*param_name*/,
                                                     size_t /*param_value_size*/, void* param_value,
                                                     size_t* /*param_value_size_ret*/) {
  *static_cast<cl_layer_api_version*>(param_value) = CL_LAYER_API_VERSION_100;
  return CL_SUCCESS;
}

[[gnu::visibility("default")]] cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                                                  cl_uint* num_entries_ret,
                                                  const cl_icd_dispatch** layer_dispatch_ret) {
  driver = target_dispatch;
  layer.clGetDeviceIDs = list_or_hang;
  layer.clEnqueueNDRangeKernel = launch_or_hang;
  *num_entries_ret = std::min<cl_uint>(num_entries, sizeof layer / sizeof(void*));
  *layer_dispatch_ret = &layer;
  return CL_SUCCESS;
}
// NOLINTEND(readability-identifier-naming)
