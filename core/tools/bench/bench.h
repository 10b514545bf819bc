// Runs workloads on one set of devices, each at a size that suits their speed.
#pragma once

#include <optional>

#include "core/tools/bench/figures.h"

namespace mersenne::bench {

class Bench {
 public:
  // Starts the drivers. A steady rate is taken over `seconds`; with `full`, no workload is scaled down.
  Bench(Rig rig, double seconds, bool full);

  // In words, the GPUs first.
  const std::vector<std::string>& devices() const { return descriptions_; }

  Figure run(const Workload& workload);

 private:
  const Size& size_of(const Workload& workload);

  Rig rig_;
  double seconds_;
  bool full_;
  std::vector<std::string> descriptions_;
  bool gpu_can_prove_ = false;
  std::optional<double> deep_rate_;
};

}  // namespace mersenne::bench
