#include "gpu/runtime/buffer.h"

#include <fmt/format.h>

#include <cstring>

namespace mersenne::gpu {
namespace {

size_t allocation_bytes(const Device& device, size_t count, size_t element_bytes) {
  const DeviceInfo& info = device.info();
  if (count > info.largest_allocation / element_bytes) {
    throw OutOfDeviceMemory(fmt::format("{}: {} elements of {} bytes exceed its largest allocation, {} bytes",
                                        info.name, count, element_bytes, info.largest_allocation));
  }
  return count * element_bytes;
}

}  // namespace

void check_view_extent(size_t offset, size_t count, size_t size) {
  if (offset > size || count > size - offset) {
    throw Fault(
        fmt::format("a view of {} elements from {} reaches past the end, at {}", count, offset, size));
  }
}

std::unique_ptr<driver::Memory> allocate_on(Device& device, size_t count, size_t element_bytes,
                                            Device::Hold& reserved) {
  const size_t bytes = allocation_bytes(device, count, element_bytes);
  if (bytes == 0) return nullptr;
  reserved = device.reserve(bytes);
  return device.guarded([&] { return device.context().allocate(bytes); },
                        [&] { return fmt::format("allocating {} bytes", bytes); });
}

std::unique_ptr<driver::PinnedMemory> allocate_pinned_on(Device& device, size_t count, size_t element_bytes) {
  const size_t bytes = allocation_bytes(device, count, element_bytes);
  if (bytes == 0) return nullptr;
  auto memory = device.guarded([&] { return device.context().allocate_pinned(bytes); },
                               [&] { return fmt::format("pinning {} bytes", bytes); });
  std::memset(memory->data(), 0, bytes);
  return memory;
}

}  // namespace mersenne::gpu
