// Lends each GPU to one test at a time, and remembers those that have failed.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "core/squaring/squarer.h"

namespace mersenne {

class GpuRoster {
 public:
  using Lease = std::unique_ptr<SquaringDevice, std::function<void(SquaringDevice*)>>;
  using DeviceSet = std::set<const SquaringDevice*>;

  explicit GpuRoster(std::vector<std::shared_ptr<SquaringDevice>> gpus) : gpus_(std::move(gpus)) {}

  // Waits for a free one. Null if all are retired or among those passed over.
  Lease lease(const DeviceSet& passed_over);
  void retire(const Lease& gpu);

 private:
  void give_back(const SquaringDevice* gpu);

  std::vector<std::shared_ptr<SquaringDevice>> gpus_;
  std::mutex mutex_;
  std::condition_variable freed_;
  DeviceSet lent_;
  DeviceSet retired_;
};

}  // namespace mersenne
