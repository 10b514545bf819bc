#include "gpu/runtime/kernel.h"

#include <fmt/format.h>

#include <algorithm>

namespace mersenne::gpu {
namespace {

// global_id() has 32 bits, and CUDA counts groups in 31.
constexpr u64 kMostThreads = (u64{1} << 32) - 1;
constexpr u64 kMostGroups = (u64{1} << 31) - 1;

}  // namespace

u32 groups_for(u64 items, u32 group_size) {
  if (group_size == 0 || items > kMostThreads) {
    throw Fault(fmt::format("no launch has {} threads in groups of {}", items, group_size));
  }
  return static_cast<u32>((items + group_size - 1) / group_size);
}

Kernel::Kernel(std::shared_ptr<Device> device, const Program& program, std::string_view entry)
    : device_(std::move(device)), name_(fmt::format("{}.{}", program.name, entry)) {
  const DeviceInfo& info = device_->info();
  device_->guarded(
      [&] {
        function_ = device_->module(program).find_function(std::string(entry));
        largest_group_ = std::min(info.largest_group, function_->largest_group());
        largest_dynamic_local_bytes_ =
            info.local_memory_bytes - std::min(info.local_memory_bytes, function_->static_local_bytes());
      },
      [&] { return "loading " + name_; });
}

driver::Argument Kernel::pack_view(const RawView& view) const {
  if (view.region.bytes == 0) return {};
  if (view.device != device_.get()) refuse("a buffer is on " + view.device->info().name);
  const u32 alignment = device_->info().view_alignment;
  if (view.region.offset % alignment != 0) {
    refuse(
        fmt::format("a view starts at byte {}, which is no multiple of {}", view.region.offset, alignment));
  }
  return {.region = view.region};
}

void Kernel::launch(Stream& stream, const LaunchShape& shape, std::span<const driver::Argument> arguments) {
  if (stream.device_ != device_) refuse("the stream is on " + stream.device_->info().name);
  // The driver judges a group above largest_group(): NVIDIA's OpenCL says 256 of kernels that run with more.
  if (shape.group_size == 0 || shape.group_size > device_->info().largest_group) {
    refuse(
        fmt::format("a group has 1 to {} threads, not {}", device_->info().largest_group, shape.group_size));
  }
  if (shape.groups > kMostGroups || u64{shape.groups} * shape.group_size > kMostThreads) {
    refuse(fmt::format("{} groups of {} are too many threads", shape.groups, shape.group_size));
  }
  if (shape.local_bytes > largest_dynamic_local_bytes_) {
    refuse(
        fmt::format("{} local bytes are more than its {}", shape.local_bytes, largest_dynamic_local_bytes_));
  }
  if (shape.groups != 0) stream.launch(name_, *function_, shape, arguments);
}

void Kernel::refuse(const std::string& why) const {
  throw Fault(fmt::format("{}: cannot launch {}: {}", device_->info().name, name_, why));
}

}  // namespace mersenne::gpu
