#include <fmt/core.h>

#include <atomic>

#include "core/base/errors.h"
#include "core/base/notice.h"
#include "core/math/checked_numbers.h"

namespace mersenne {
namespace {

class CpuFallback : public NumberEngine {
 public:
  explicit CpuFallback(std::unique_ptr<NumberEngine> engine) : engine_(std::move(engine)) {}

  std::string name() const override { return retired_ ? cpu_->name() : engine_->name(); }

  std::vector<u8> test_primality(std::span<const u64> numbers) override {
    return attempt<u8>([&](NumberEngine& engine) { return engine.test_primality(numbers); });
  }
  std::vector<u64> find_orders(std::span<const u64> odd_numbers) override {
    return attempt<u64>([&](NumberEngine& engine) { return engine.find_orders(odd_numbers); });
  }
  std::vector<DivisorCycle> find_cycles(u64 first, u64 last) override {
    return attempt<DivisorCycle>([&](NumberEngine& engine) { return engine.find_cycles(first, last); });
  }

 private:
  template <class Answer, class Work>
  std::vector<Answer> attempt(const Work& work) {
    try {
      if (!retired_) return work(*engine_);
    } catch (const Fault& fault) {
      if (!retired_.exchange(true)) {
        notice(fmt::format("{}; the CPU takes over its primality tests, orders and cycles", fault.what()));
      }
    }
    return work(*cpu_);
  }

  std::unique_ptr<NumberEngine> engine_;
  std::unique_ptr<NumberEngine> cpu_ = make_cpu_number_engine();
  std::atomic<bool> retired_ = false;
};

}  // namespace

std::unique_ptr<NumberEngine> with_cpu_fallback(std::unique_ptr<NumberEngine> engine) {
  return std::make_unique<CpuFallback>(std::move(engine));
}

}  // namespace mersenne
