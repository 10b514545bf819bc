#include "gpu/search/gpu_search_engine.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <shared_mutex>

#include "core/base/stopwatch.h"
#include "core/math/k_range.h"
#include "gpu/runtime/slot_pool.h"
#include "gpu/search/depth_tuner.h"
#include "gpu/search/search_slot.h"

namespace mersenne::gpu {
namespace {

// While one slot's launch drains and its result is read, another's fills the device.
constexpr unsigned kSearchSlots = 3;

class GpuSearchEngine final : public SearchEngine {
 public:
  GpuSearchEngine(std::shared_ptr<Device> device, const SearchLimits& limits)
      : device_(std::move(device)),
        limits_(limits),
        slots_(kSearchSlots, [this] { return std::make_unique<SearchSlot>(device_, limits_); }) {}

  std::string name() const override { return device_->info().name; }
  unsigned concurrency() const override { return device_->info().kind == DeviceKind::Cpu ? 1 : kSearchSlots; }
  // The slots share the device, so a launch has it for a third of this: short enough for display watchdogs.
  double unit_seconds() const override { return 0.2; }

  std::span<const KernelSpec> kernels() override {
    const std::lock_guard lock(start_mutex_);
    if (kernels_.empty()) {
      slots_.lease();  // starts the device
      kernels_ = kernels_by_speed();
    }
    return kernels_;
  }

  SearchResult search(const WorkUnit& unit) override {
    const std::span<const KernelSpec> usable = kernels();
    LaunchPlan plan = plan_launches(unit, usable, device_->info(), limits_, 1);

    std::unique_lock tuning(tuning_mutex_);
    const bool is_deep_slice = unit.asked_spans().size() == 1 &&
                               plan.pieces[0].count == unit.spans[0].count && plan.pieces[0].wheel >= 420;
    if (limits_.measure && is_deep_slice) {
      DepthTuner& tuner = tuners_[plan.pieces[0].kernel];
      plan = plan_launches(unit, usable, device_->info(), limits_, tuner.depth());
      if (tuner.in_trial()) {
        const std::lock_guard alone(device_use_);
        const Stopwatch stopwatch;
        SearchResult result = run(std::move(plan), unit);
        tuner.record_trial(static_cast<double>(unit.spans[0].count) / stopwatch.seconds());
        return result;
      }
      tuner.count_slice();
    }
    const std::shared_lock together(device_use_);
    tuning.unlock();
    return run(std::move(plan), unit);
  }

 private:
  SearchResult run(LaunchPlan plan, const WorkUnit& unit) {
    return slots_.lease()->run(std::move(plan), unit.sample_seed.has_value());
  }

  // FP64 runs at anything from half to 1/64 of a card's FP32 rate, and not every API tells which.
  std::vector<KernelSpec> kernels_by_speed() {
    std::vector<KernelSpec> usable;
    for (const SearchKernel& kernel : kSearchKernels) {
      if (kernel.spec.family != KernelFamily::Fp64 || device_->info().has_fp64) usable.push_back(kernel.spec);
    }
    if (device_->info().has_fp64 && limits_.measure && montgomery_is_faster(usable)) {
      std::stable_partition(usable.begin(), usable.end(), [](const KernelSpec& kernel) {
        return kernel.family == KernelFamily::Montgomery;
      });
    }
    return usable;
  }

  // Times both families on a probe that grows until a launch's overhead no longer counts. The better of
  // two runs leaves out the loading of programs.
  bool montgomery_is_faster(std::span<const KernelSpec> usable) {
    constexpr u64 kExponent = 138000001;
    constexpr double kLongEnough = 0.004;
    for (u64 count = 1 << 14;; count *= 4) {
      const Span span{kExponent, last_k_below(kExponent, 76), count};
      const auto time_family = [&](KernelFamily family) {
        const WorkUnit probe{.spans = std::vector(std::max(device_->info().compute_units, 1U), span),
                             .family = family};
        const Stopwatch stopwatch;
        run(plan_launches(probe, usable, device_->info(), limits_, 1), probe);
        return stopwatch.seconds();
      };
      const double fp64 = std::min(time_family(KernelFamily::Fp64), time_family(KernelFamily::Fp64));
      const double montgomery =
          std::min(time_family(KernelFamily::Montgomery), time_family(KernelFamily::Montgomery));
      if (fp64 + montgomery >= kLongEnough) return montgomery < fp64;
    }
  }

  std::shared_ptr<Device> device_;
  SearchLimits limits_;
  std::mutex start_mutex_;
  std::vector<KernelSpec> kernels_;
  std::mutex tuning_mutex_;  // held by a trial, which keeps other searches from starting
  std::shared_mutex device_use_;
  std::map<const KernelSpec*, DepthTuner> tuners_;
  SlotPool<SearchSlot> slots_;
};

}  // namespace

std::unique_ptr<SearchEngine> make_search_engine(std::shared_ptr<Device> device, const SearchLimits& limits) {
  return std::make_unique<GpuSearchEngine>(std::move(device), limits);
}

}  // namespace mersenne::gpu
