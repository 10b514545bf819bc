// Finds the sieve depth that suits a kernel on a device, from the rates of real slices of a deep search: a
// few are run at other depths than the cost model's. No work is wasted, and no result depends on the depth.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace mersenne::gpu {

// Not thread-safe.
class DepthTuner {
 public:
  // Whether the next slice is a trial, which must have the device to itself.
  bool in_trial() const { return slices_ >= kWarmUpSlices && slices_ < kWarmUpSlices + kTrials; }

  // The factor on the model's depth for the next slice.
  double depth() const {
    if (in_trial()) return kDepths[trial()];
    return kDepths[std::max_element(best_rates_.begin(), best_rates_.end()) - best_rates_.begin()];
  }

  void count_slice() { slices_ += slices_ < kWarmUpSlices; }

  void record_trial(double rate) {
    best_rates_[trial()] = std::max(best_rates_[trial()], rate);
    ++slices_;
  }

 private:
  static constexpr std::array<double, 5> kDepths{1, 0.6, 1.6, 0.35, 2.8};
  static constexpr size_t kWarmUpSlices = 16;            // by then the slices have grown to their steady size
  static constexpr size_t kTrials = 2 * kDepths.size();  // the better of two shrugs off a hiccup

  size_t trial() const { return (slices_ - kWarmUpSlices) % kDepths.size(); }

  size_t slices_ = 0;
  std::array<double, kDepths.size()> best_rates_{};
};

}  // namespace mersenne::gpu
