#include "core/prove/gpu_roster.h"

namespace mersenne {

GpuRoster::Lease GpuRoster::lease(const DeviceSet& passed_over) {
  std::unique_lock lock(mutex_);
  while (true) {
    bool worth_waiting = false;
    for (const auto& gpu : gpus_) {
      if (retired_.contains(gpu.get()) || passed_over.contains(gpu.get())) continue;
      if (lent_.insert(gpu.get()).second)
        return {gpu.get(), [this](SquaringDevice* lent) { give_back(lent); }};
      worth_waiting = true;
    }
    if (!worth_waiting) return nullptr;
    freed_.wait(lock);
  }
}

void GpuRoster::retire(const Lease& gpu) {
  const std::lock_guard lock(mutex_);
  retired_.insert(gpu.get());
}

void GpuRoster::give_back(const SquaringDevice* gpu) {
  const std::lock_guard lock(mutex_);
  lent_.erase(gpu);
  freed_.notify_all();
}

}  // namespace mersenne
