// The exact check's sum of each item of a pool. Between runs the host has them, so words that were lost on
// their way to the device, or that have rotted there, match no sum. ECM has millions, and the device idles
// while they travel, so the host's copy is pinned.
#pragma once

#include <algorithm>

#include "gpu/runtime/stream.h"

namespace mersenne::gpu {

// The stream that it is used with must be destroyed first.
class SumTable {
 public:
  explicit SumTable(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  // It keeps the sums that it has. Throws OutOfDeviceMemory.
  void resize(size_t count) {
    constexpr size_t kLeastCount = 1 << 16;  // so that it seldom grows: see Pool
    if (count > on_host_.size()) {
      const size_t room = std::max(2 * count, kLeastCount);
      Staging<i32> larger(device_, room);
      std::ranges::copy(sums(), larger.begin());
      on_device_ = {device_, room};
      on_host_ = std::move(larger);
    }
    count_ = count;
  }

  PinnedSpan<i32> sums() const { return on_host_.first(count_); }

  // These only queue the copy.
  View<i32> send(Stream& stream) const {
    stream.upload(on_device_.first(count_), sums());
    return on_device_.first(count_);
  }
  void fetch(Stream& stream) const { stream.download(sums(), on_device_.first(count_)); }

 private:
  std::shared_ptr<Device> device_;
  size_t count_ = 0;
  Staging<i32> on_host_;
  Buffer<i32> on_device_;
};

}  // namespace mersenne::gpu
