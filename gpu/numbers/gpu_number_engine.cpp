// Cuts any amount of work into launches that are short enough for a display's watchdog.
#include "gpu/numbers/gpu_number_engine.h"

#include <algorithm>
#include <bit>

#include "core/math/checked_numbers.h"
#include "gpu/numbers/number_slots.h"
#include "gpu/runtime/slot_pool.h"

namespace mersenne::gpu {
namespace {

// Enough to overlap copies with launches. A slot for cycles takes 20 MB of the device.
constexpr size_t kNumberSlots = 4;

class GpuNumberEngine : public NumberEngine {
 public:
  explicit GpuNumberEngine(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  std::string name() const override { return device_->info().name; }

  std::vector<u8> test_primality(std::span<const u64> numbers) override {
    std::vector<u8> verdicts;
    verdicts.reserve(numbers.size());
    while (!numbers.empty()) {
      const size_t count = std::min(numbers.size(), BatchSlot::kCapacity);
      const auto slot = primality_slots_.lease();
      for (const u64 answer : slot->run(numbers.first(count))) verdicts.push_back(answer == 1);
      numbers = numbers.subspan(count);
    }
    return verdicts;
  }

  std::vector<u64> find_orders(std::span<const u64> odd_numbers) override {
    std::vector<u64> orders;
    orders.reserve(odd_numbers.size());
    while (!odd_numbers.empty()) {
      const size_t count = orders_in_one_launch(odd_numbers);
      const auto slot = order_slots_.lease();
      std::ranges::copy(slot->run(odd_numbers.first(count)), std::back_inserter(orders));
      odd_numbers = odd_numbers.subspan(count);
    }
    return orders;
  }

  std::vector<DivisorCycle> find_cycles(u64 first, u64 last) override {
    std::vector<DivisorCycle> cycles;
    for (; first <= last; first += CycleSlot::kLongestSegment) {
      const PrimeSegment segment(first, std::min(last, first + CycleSlot::kLongestSegment - 1));
      if (segment.primes.empty()) continue;
      const size_t before = cycles.size();
      cycles.resize(before + segment.primes.size());
      const auto slot = cycle_slots_.lease();
      const std::span<const u64> found = slot->run(segment);
      for (size_t i = 0; i < found.size(); ++i) cycles[before + i] = {segment.primes[i], found[i]};
    }
    return cycles;
  }

 private:
  // Each number is charged the rho steps of its worst case, about its fourth root. The time of the last
  // launch would be no guide: easy numbers may be followed by hard ones.
  size_t orders_in_one_launch(std::span<const u64> numbers) const {
    constexpr u64 kStepsPerComputeUnit = u64{1} << 23;
    constexpr u64 kStepsOfPowering = 512;
    const u64 budget = std::max(device_->info().compute_units, 1U) * kStepsPerComputeUnit;
    size_t count = 0;
    for (u64 steps = 0; steps < budget && count < std::min(numbers.size(), BatchSlot::kCapacity); ++count) {
      steps += kStepsOfPowering + (u64{1} << std::bit_width(numbers[count]) / 4);
    }
    return count;
  }

  std::shared_ptr<Device> device_;
  SlotPool<BatchSlot> primality_slots_{
      kNumberSlots, [this] { return std::make_unique<BatchSlot>(device_, "test_primality"); }};
  SlotPool<BatchSlot> order_slots_{kNumberSlots,
                                   [this] { return std::make_unique<BatchSlot>(device_, "find_orders"); }};
  SlotPool<CycleSlot> cycle_slots_{kNumberSlots, [this] { return std::make_unique<CycleSlot>(device_); }};
};

}  // namespace

std::unique_ptr<NumberEngine> make_number_engine(const std::shared_ptr<Device>& device) {
  return with_checks(std::make_unique<GpuNumberEngine>(device));
}

}  // namespace mersenne::gpu
