#include "core/devices/cpu_fallback.h"

#include "core/base/errors.h"

namespace mersenne {
namespace {

class CpuFallback : public NumberEngine {
 public:
  CpuFallback(std::shared_ptr<NumberEngine> engine, std::shared_ptr<DeviceRecord> record)
      : engine_(std::move(engine)), record_(std::move(record)) {}

  std::string name() const override {
    return record_->takes(WorkKind::Numbers) ? engine_->name() : cpu_->name();
  }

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
      if (record_->takes(WorkKind::Numbers)) return work(*engine_);
    } catch (const Fault& fault) {
      record_->count_failure(WorkKind::Numbers, fault);
    }
    return work(*cpu_);
  }

  std::shared_ptr<NumberEngine> engine_;
  std::shared_ptr<DeviceRecord> record_;
  std::unique_ptr<NumberEngine> cpu_ = make_cpu_number_engine();
};

}  // namespace

std::unique_ptr<NumberEngine> with_cpu_fallback(std::shared_ptr<NumberEngine> engine,
                                                std::shared_ptr<DeviceRecord> record) {
  return std::make_unique<CpuFallback>(std::move(engine), std::move(record));
}

}  // namespace mersenne
