// The calls of OpenCL 1.2 that we make, through the ICD loader, and owning handles.
#pragma once

#include <CL/cl.h>

#include <memory>
#include <string>
#include <type_traits>

#include "core/system/gpu_drivers.h"
#include "gpu/runtime/entry_point.h"

namespace mersenne::gpu::opencl {

struct Api {
  SharedLibrary library = load_opencl_loader();

  MERSENNE_ENTRY_POINT(platforms, clGetPlatformIDs);
  MERSENNE_ENTRY_POINT(platform_info, clGetPlatformInfo);
  MERSENNE_ENTRY_POINT(devices, clGetDeviceIDs);
  MERSENNE_ENTRY_POINT(device_info, clGetDeviceInfo);
  MERSENNE_ENTRY_POINT(create_context, clCreateContext);
  MERSENNE_ENTRY_POINT(release_context, clReleaseContext);

  MERSENNE_ENTRY_POINT(create_buffer, clCreateBuffer);
  MERSENNE_ENTRY_POINT(create_sub_buffer, clCreateSubBuffer);
  MERSENNE_ENTRY_POINT(release_buffer, clReleaseMemObject);
  MERSENNE_ENTRY_POINT(migrate, clEnqueueMigrateMemObjects);
  MERSENNE_ENTRY_POINT(map, clEnqueueMapBuffer);
  MERSENNE_ENTRY_POINT(unmap, clEnqueueUnmapMemObject);

  MERSENNE_ENTRY_POINT(program_from_source, clCreateProgramWithSource);
  MERSENNE_ENTRY_POINT(program_from_binary, clCreateProgramWithBinary);
  MERSENNE_ENTRY_POINT(build_program, clBuildProgram);
  MERSENNE_ENTRY_POINT(build_info, clGetProgramBuildInfo);
  MERSENNE_ENTRY_POINT(program_info, clGetProgramInfo);
  MERSENNE_ENTRY_POINT(release_program, clReleaseProgram);
  MERSENNE_ENTRY_POINT(create_kernel, clCreateKernel);
  MERSENNE_ENTRY_POINT(kernel_info, clGetKernelInfo);
  MERSENNE_ENTRY_POINT(parameter_info, clGetKernelArgInfo);
  MERSENNE_ENTRY_POINT(kernel_group_info, clGetKernelWorkGroupInfo);
  MERSENNE_ENTRY_POINT(set_argument, clSetKernelArg);
  MERSENNE_ENTRY_POINT(release_kernel, clReleaseKernel);

  MERSENNE_ENTRY_POINT(create_queue, clCreateCommandQueue);
  MERSENNE_ENTRY_POINT(release_queue, clReleaseCommandQueue);
  MERSENNE_ENTRY_POINT(upload, clEnqueueWriteBuffer);
  MERSENNE_ENTRY_POINT(download, clEnqueueReadBuffer);
  MERSENNE_ENTRY_POINT(copy, clEnqueueCopyBuffer);
  MERSENNE_ENTRY_POINT(fill, clEnqueueFillBuffer);
  MERSENNE_ENTRY_POINT(launch, clEnqueueNDRangeKernel);
  MERSENNE_ENTRY_POINT(mark, clEnqueueMarkerWithWaitList);
  MERSENNE_ENTRY_POINT(flush, clFlush);
  MERSENNE_ENTRY_POINT(finish, clFinish);
  MERSENNE_ENTRY_POINT(event_info, clGetEventInfo);
  MERSENNE_ENTRY_POINT(release_event, clReleaseEvent);
};

// Throws Fault if there is no ICD loader.
const Api& api();

// Throws DriverError.
void check(cl_int status);

struct Release {
  void operator()(cl_context handle) const { api().release_context(handle); }
  void operator()(cl_mem handle) const { api().release_buffer(handle); }
  void operator()(cl_program handle) const { api().release_program(handle); }
  void operator()(cl_kernel handle) const { api().release_kernel(handle); }
  void operator()(cl_command_queue handle) const { api().release_queue(handle); }
  void operator()(cl_event handle) const { api().release_event(handle); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

// Makes one of the calls that return a handle and take a status last.
template <class Entry, class... Arguments>
auto create(Entry* entry, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  const auto handle = entry(arguments..., &status);
  Owned<std::remove_const_t<decltype(handle)>> owned(handle);
  check(status);
  return owned;
}

// Makes one of the clGet...Info calls.
template <class Value, class Entry, class... Arguments>
Value query(Entry* entry, Arguments... arguments) {
  Value value{};
  if constexpr (std::is_same_v<Value, std::string>) {
    size_t size = 0;
    check(entry(arguments..., 0, nullptr, &size));
    value.resize(size);
    check(entry(arguments..., size, value.data(), nullptr));
    value.erase(value.find_last_not_of(std::string_view("\0\n ", 3)) + 1);
  } else {
    check(entry(arguments..., sizeof(value), &value, nullptr));  // NOLINT(bugprone-sizeof-expression)
  }
  return value;
}

}  // namespace mersenne::gpu::opencl
