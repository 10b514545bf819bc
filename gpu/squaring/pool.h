// Device memory for items of one size, handed out in runs. It grows as it must, and keeps what it holds.
#pragma once

#include <algorithm>
#include <map>

#include "gpu/runtime/stream.h"

namespace mersenne::gpu {

struct PoolRun {
  u32 first = 0;
  u32 count = 0;
};

template <class T>
class Pool {
 public:
  // It may expect so many runs.
  Pool(std::shared_ptr<Device> device, size_t item_size, u32 runs)
      : device_(std::move(device)), item_size_(item_size), runs_(runs) {}

  // Where the last run that is taken ends.
  u32 end() const {
    const bool ends_free = !free_.empty() && free_.rbegin()->first + free_.rbegin()->second == capacity();
    return ends_free ? free_.rbegin()->first : capacity();
  }
  View<T> all() const { return memory_; }
  View<T> view(PoolRun run) const { return memory_.view(run.first * item_size_, run.count * item_size_); }

  // Throws OutOfDeviceMemory.
  PoolRun take(u32 count, Stream& stream) {
    if (count == 0) return {};
    const auto is_enough = [&](const auto& run) { return run.second >= count; };
    if (std::ranges::none_of(free_, is_enough)) grow(count, stream);
    const auto [first, size] = *std::ranges::find_if(free_, is_enough);
    free_.erase(first);
    if (size > count) free_[first + count] = size - count;
    return {first, count};
  }

  void give_back(PoolRun run) {
    if (run.count == 0) return;
    if (const auto after = free_.extract(run.first + run.count)) run.count += after.mapped();
    const auto later = free_.lower_bound(run.first);
    if (later != free_.begin() && std::prev(later)->first + std::prev(later)->second == run.first) {
      std::prev(later)->second += run.count;
    } else {
      free_[run.first] = run.count;
    }
  }

 private:
  u32 capacity() const { return static_cast<u32>(memory_.size() / item_size_); }

  // Freeing memory holds up every thread until the device is idle, so it grows in large steps while it can.
  void grow(u32 least, Stream& stream) {
    const u32 old_capacity = capacity();
    constexpr u64 kLargestShareAhead = 512;  // of the device's memory, as there may be a hundred pools
    const auto ahead = static_cast<u32>(std::min<u64>(
        u64{least} * runs_, device_->info().usable_memory() / kLargestShareAhead / (item_size_ * sizeof(T))));
    Buffer<T> larger;
    for (u32 more = std::max({least, old_capacity, ahead}); larger.size() == 0;
         more = std::max(least, more / 4)) {
      try {
        larger = {device_, (size_t{old_capacity} + more) * item_size_};
      } catch (const OutOfDeviceMemory&) {
        if (more == least) throw;
      }
    }
    stream.copy(larger.first(memory_.size()), all());
    stream.wait();
    memory_ = std::move(larger);
    give_back({old_capacity, capacity() - old_capacity});
  }

  std::shared_ptr<Device> device_;
  size_t item_size_;
  u32 runs_;
  Buffer<T> memory_;
  std::map<u32, u32> free_;  // the count of each run, by its first
};

}  // namespace mersenne::gpu
