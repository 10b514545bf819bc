#include "gpu/search/gpu_search_engine.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <shared_mutex>

#include "core/base/stopwatch.h"
#include "core/math/k_range.h"
#include "core/search/pieces.h"
#include "gpu/runtime/slot_pool.h"
#include "gpu/search/depth_tuner.h"
#include "gpu/search/form_slot.h"
#include "gpu/search/search_slot.h"

namespace mersenne::gpu {
namespace {

// While one slot's launch drains and its result is read, another's fills the device.
constexpr unsigned kSearchSlots = 3;
// Planning a unit of many exponents takes about as long as its launches, so as many again are planned
// meanwhile.
constexpr unsigned kUnitsAtOnce = 2 * kSearchSlots;
constexpr unsigned kProbeBits = 77;

class GpuSearchEngine final : public SearchEngine {
 public:
  GpuSearchEngine(std::shared_ptr<Device> device, const SearchLimits& limits)
      : device_(std::move(device)),
        limits_(limits),
        slots_(kSearchSlots, [this] { return std::make_unique<SearchSlot>(device_, limits_); }),
        form_slots_(kSearchSlots,
                    [this] { return std::make_unique<FormSlot>(device_, limits_, lattice_tables_); }) {}

  std::string name() const override { return device_->info().name; }
  unsigned concurrency() const override { return device_->info().kind == DeviceKind::Cpu ? 1 : kUnitsAtOnce; }
  // The units share the device, so a launch has it for a sixth of this: short enough for display watchdogs.
  double unit_seconds() const override { return concurrency() == 1 ? 0.2 : 0.36; }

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
    SearchResult result = unit.spans.empty() ? SearchResult{} : search_spans(unit, usable);
    if (unit.runs.empty()) return result;
    std::unique_lock tuning(tuning_mutex_);
    const std::shared_lock together(device_use_);
    tuning.unlock();
    form_slots_.lease()->run(unit, usable, result);
    return result;
  }

 private:
  SearchResult search_spans(const WorkUnit& unit, std::span<const KernelSpec> usable) {
    LaunchPlan plan = plan_launches(unit, usable, device_->info(), limits_, 1);

    std::unique_lock tuning(tuning_mutex_);
    const bool is_deep_slice = unit.asked_spans().size() == 1 &&
                               plan.pieces[0].count == unit.spans[0].count && plan.pieces[0].wheel >= 420;
    if (limits_.measure && is_deep_slice) {
      DepthTuner& tuner = tuners_[{plan.pieces[0].kernel, unit.spans[0].last_quarter}];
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

  SearchResult run(LaunchPlan plan, const WorkUnit& unit) {
    return slots_.lease()->run(std::move(plan), unit.sample_seed.has_value());
  }

  // FP64 runs at anything from half to 1/64 of a card's FP32 rate, and not every API tells which.
  std::vector<KernelSpec> kernels_by_speed() {
    std::vector<KernelSpec> usable;
    for (const SearchKernel& kernel : kSearchKernels) {
      if (kernel.spec.family != KernelFamily::Fp64 || device_->info().has_fp64) usable.push_back(kernel.spec);
    }
    if (!device_->info().has_fp64 || !limits_.measure) return usable;
    // The table's costs put two kernels in the right order where FP64 is as fast as it can be.
    constexpr double kSieveCost = 80;
    const auto cost_of = [](const KernelSpec& kernel) {
      return kSieveCost + search_kernel_of(kernel).squaring_cost;
    };
    const auto probed = [&](KernelFamily family) {
      return cost_of(choose_kernel({.family = family}, usable, kProbeBits));
    };
    const double slowdown =
        fp64_time_over_montgomery(usable) * probed(KernelFamily::Montgomery) / probed(KernelFamily::Fp64);
    std::ranges::stable_sort(usable, {}, [&](const KernelSpec& kernel) {
      return cost_of(kernel) * (kernel.family == KernelFamily::Fp64 ? slowdown : 1);
    });
    return usable;
  }

  // Times both families in turn, on a probe that grows until a launch's overhead no longer counts. The best
  // of several runs leaves out the loading of programs, and the moments that a display takes.
  double fp64_time_over_montgomery(std::span<const KernelSpec> usable) {
    constexpr u64 kExponent = 138000001;
    constexpr double kLongEnough = 0.004;
    constexpr int kRuns = 3;
    for (u64 count = 1 << 14;; count *= 4) {
      const Span span{kExponent, last_k_below(kExponent, kProbeBits - 1) + 1, count};
      const auto time_family = [&](KernelFamily family) {
        const WorkUnit probe{.spans = std::vector(std::max(device_->info().compute_units, 1U), span),
                             .family = family};
        const Stopwatch stopwatch;
        run(plan_launches(probe, usable, device_->info(), limits_, 1), probe);
        return stopwatch.seconds();
      };
      double fp64 = HUGE_VAL;
      double montgomery = HUGE_VAL;
      for (int turn = 0; turn < kRuns && fp64 + montgomery >= kLongEnough; ++turn) {
        fp64 = std::min(fp64, time_family(KernelFamily::Fp64));
        montgomery = std::min(montgomery, time_family(KernelFamily::Montgomery));
      }
      if (fp64 + montgomery >= kLongEnough) return fp64 / montgomery;
    }
  }

  std::shared_ptr<Device> device_;
  SearchLimits limits_;
  std::mutex start_mutex_;
  std::vector<KernelSpec> kernels_;
  std::mutex tuning_mutex_;  // held by a trial, which keeps other searches from starting
  std::shared_mutex device_use_;
  std::map<std::pair<const KernelSpec*, bool>, DepthTuner> tuners_;  // a last quarter has other rates
  SlotPool<SearchSlot> slots_;
  LatticeTables lattice_tables_;
  SlotPool<FormSlot> form_slots_;
};

}  // namespace

std::unique_ptr<SearchEngine> make_search_engine(std::shared_ptr<Device> device, const SearchLimits& limits) {
  return std::make_unique<GpuSearchEngine>(std::move(device), limits);
}

}  // namespace mersenne::gpu
