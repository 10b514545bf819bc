// Typed memory on a device, views of it, and pinned host memory to copy through. A view knows its exact
// extent, and none can be made that reaches past its buffer. Like std::span, it must not outlive the buffer.
#pragma once

#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "gpu/runtime/device.h"

namespace mersenne::gpu {

// The untyped halves of the templates below. Each throws Fault, or OutOfDeviceMemory.
void check_view_extent(size_t offset, size_t count, size_t size);
std::unique_ptr<driver::Memory> allocate_on(Device& device, size_t count, size_t element_bytes,
                                            Device::Hold& reserved);
std::unique_ptr<driver::PinnedMemory> allocate_pinned_on(Device& device, size_t count, size_t element_bytes);

struct RawView {
  const Device* device = nullptr;
  driver::Region region;
};

template <class T>
class View {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  View() = default;

  size_t size() const { return raw_.region.bytes / sizeof(T); }
  const RawView& raw() const { return raw_; }

  View view(size_t offset, size_t count) const {
    check_view_extent(offset, count, size());
    if (count == 0) return {};
    return View(
        {raw_.device, {raw_.region.memory, raw_.region.offset + offset * sizeof(T), count * sizeof(T)}});
  }
  View first(size_t count) const { return view(0, count); }

 protected:
  explicit View(const RawView& raw) : raw_(raw) {}
  RawView raw_;
};

// Owns device memory, which starts uninitialised. It serves as the view of all of it.
template <class T>
class Buffer : public View<T> {
 public:
  Buffer() = default;
  Buffer(std::shared_ptr<Device> device, size_t count)
      : device_(std::move(device)), memory_(allocate_on(*device_, count, sizeof(T), reserved_)) {
    this->raw_ = {device_.get(), {memory_.get(), 0, count * sizeof(T)}};
  }
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    memory_ = std::move(other.memory_);
    reserved_ = std::move(other.reserved_);
    device_ = std::move(other.device_);
    this->raw_ = std::exchange(other.raw_, {});
    return *this;
  }

 private:
  std::shared_ptr<Device> device_;
  Device::Hold reserved_;
  std::unique_ptr<driver::Memory> memory_;
};

// A part of a Staging. Only these can be copied without waiting.
template <class T>
struct PinnedSpan : std::span<T> {
  PinnedSpan view(size_t offset, size_t count) const {
    check_view_extent(offset, count, this->size());
    return {this->subspan(offset, count)};
  }
  PinnedSpan first(size_t count) const { return view(0, count); }
};

// Owns pinned host memory, which starts zeroed. It serves as the span of all of it.
template <class T>
class Staging : public PinnedSpan<T> {
 public:
  Staging() = default;
  Staging(std::shared_ptr<Device> device, size_t count)
      : device_(std::move(device)), memory_(allocate_pinned_on(*device_, count, sizeof(T))) {
    if (memory_) span() = {static_cast<T*>(memory_->data()), count};
  }
  Staging(Staging&& other) noexcept { *this = std::move(other); }
  Staging& operator=(Staging&& other) noexcept {
    memory_ = std::move(other.memory_);
    device_ = std::move(other.device_);
    span() = std::exchange(other.span(), {});
    return *this;
  }

 private:
  std::span<T>& span() { return *this; }

  std::shared_ptr<Device> device_;
  std::unique_ptr<driver::PinnedMemory> memory_;
};

}  // namespace mersenne::gpu
