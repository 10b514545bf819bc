// Finds how much work takes one engine its preferred time. It starts small, so that a slow engine answers
// soon, and grows fast, so that a GPU reaches its stride in a few units.
#pragma once

#include <algorithm>

namespace mersenne {

class UnitSizer {
 public:
  explicit UnitSizer(double unit_seconds) : unit_seconds_(unit_seconds) {}

  double full_unit() const { return full_unit_; }
  double rate() const { return full_unit_ / unit_seconds_; }  // of one call among concurrency() calls

  // Near the end of the work units shrink, so that all engines finish together.
  double unit_for(double seconds_left) const {
    return std::clamp(rate() * seconds_left, std::max(full_unit_ / 16, kLeast), full_unit_);
  }

  void measure(double cost, double seconds) {
    const double fitting = cost * unit_seconds_ / std::max(seconds, 1e-6);
    if (seconds > unit_seconds_) {
      // One slow call may be a hiccup.
      full_unit_ = std::clamp(fitting, full_unit_ / 4, full_unit_);
    } else {
      // A short call understates the rate, so it never shrinks the unit.
      full_unit_ = std::max(full_unit_, std::min(fitting, kGrowth * cost));
    }
    full_unit_ = std::clamp(full_unit_, kLeast, kMost);
  }

 private:
  static constexpr double kLeast = 0x1p16;
  static constexpr double kMost = 0x1p44;
  static constexpr double kGrowth = 16;

  double unit_seconds_;
  double full_unit_ = 0x1p19;
};

}  // namespace mersenne
