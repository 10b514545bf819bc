// Each call takes copies of its arguments along, as it may outlive its caller.
#include "core/devices/watched_engines.h"

#include <algorithm>
#include <atomic>
#include <vector>

#include "core/squaring/residue_batch.h"

namespace mersenne {
namespace {

template <class Interface>
class Watched : public Interface {
 public:
  Watched(std::shared_ptr<Interface> inner, DeviceWatch watch)
      : inner_(std::move(inner)), watch_(std::move(watch)) {}
  ~Watched() override {
    if (watch_.watchdog) watch_.watchdog->release(std::move(inner_));
  }

 protected:
  std::optional<Duty::Busy> wait_for_a_turn() const {
    if (!watch_.duty) return std::nullopt;
    return std::optional<Duty::Busy>(std::in_place, *watch_.duty);
  }

  template <class Work>
  auto call(Work work, double host_seconds = 0) {
    const std::optional<Duty::Busy> busy = wait_for_a_turn();
    return call_at_once(std::move(work), host_seconds);
  }

  template <class Work>
  auto call_at_once(Work work, double host_seconds) {
    if (!watch_.watchdog) return work(*inner_);
    return watch_.watchdog->call([inner = inner_, work = std::move(work)] { return work(*inner); },
                                 host_seconds);
  }

  std::shared_ptr<Interface> inner_;
  const DeviceWatch watch_;
};

class WatchedSearch : public Watched<SearchEngine> {
 public:
  using Watched::Watched;

  std::string name() const override { return inner_->name(); }
  unsigned concurrency() const override { return inner_->concurrency(); }
  double probe_seconds() const override { return inner_->probe_seconds(); }

  // A GPU's calls must all end within the overtime that Duty allows a turn, even if each was sized while it
  // ran alone.
  double unit_seconds() const override {
    constexpr std::chrono::duration<double> kAllCalls =
        Duty::kLongestOvertime - std::chrono::milliseconds(50);
    if (!watch_.duty || !watch_.watchdog) return inner_->unit_seconds();
    return std::min(inner_->unit_seconds(), kAllCalls.count() / concurrency());
  }

  std::span<const KernelSpec> kernels() override {
    if (!started_) call([](SearchEngine& engine) { engine.kernels(); });
    started_ = true;
    return inner_->kernels();
  }

  SearchResult search(const WorkUnit& unit) override {
    const std::optional<Duty::Busy> busy = wait_for_a_turn();
    SearchResult result = call_at_once([unit](SearchEngine& engine) { return engine.search(unit); }, 0);
    result.seconds_rested = busy ? busy->seconds_rested() : 0;
    return result;
  }

 private:
  std::atomic<bool> started_ = false;
};

class WatchedNumbers : public Watched<NumberEngine> {
 public:
  using Watched::Watched;

  std::string name() const override { return inner_->name(); }

  std::vector<u8> test_primality(std::span<const u64> numbers) override {
    return call([copy = std::vector(numbers.begin(), numbers.end())](
                    NumberEngine& engine) { return engine.test_primality(copy); },
                seconds_for(numbers.size()));
  }

  std::vector<u64> find_orders(std::span<const u64> odd_numbers) override {
    return call([copy = std::vector(odd_numbers.begin(), odd_numbers.end())](
                    NumberEngine& engine) { return engine.find_orders(copy); },
                seconds_for(odd_numbers.size()));
  }

  std::vector<DivisorCycle> find_cycles(u64 first, u64 last) override {
    return call([=](NumberEngine& engine) { return engine.find_cycles(first, last); },
                seconds_for(last > first ? (last - first) / 256 : 0));
  }

 private:
  // A call may be of any size, and GMP checks its answers.
  static double seconds_for(u64 answers) { return static_cast<double>(answers) * 2e-5; }
};

// For turning a residue into words and back.
double conversion_seconds(u64 exponent) { return static_cast<double>(exponent) * 4e-9; }

class WatchedSquarer : public Watched<Squarer>, private Spectra {
 public:
  WatchedSquarer(std::shared_ptr<Squarer> inner, DeviceWatch watch, u64 exponent)
      : Watched(std::move(inner), std::move(watch)), conversion_seconds_(conversion_seconds(exponent)) {}

  void write(unsigned target, const mpz_class& value) override {
    call([=](Squarer& squarer) { squarer.write(target, value); }, conversion_seconds_);
  }

  mpz_class read(unsigned source) override {
    return finish([=](Squarer& squarer) { return squarer.read(source); }, conversion_seconds_);
  }

  bool is_zero(unsigned source) override {
    return finish([=](Squarer& squarer) { return squarer.is_zero(source); }, conversion_seconds_);
  }

  void square(unsigned target, u64 count, const StepRule& rule) override {
    std::vector<SquaringStep> steps(count);
    for (u64 index = 0; index < count; ++index) steps[index] = rule(index);
    call([target, steps = std::move(steps)](Squarer& squarer) {
      squarer.square(target, steps.size(), [&](u64 index) { return steps[index]; });
    });
  }

  void copy(unsigned target, unsigned source) override { forward(&Squarer::copy, target, source); }
  void add(unsigned target, unsigned source) override { forward(&Squarer::add, target, source); }
  void subtract(unsigned target, unsigned source) override { forward(&Squarer::subtract, target, source); }
  void multiply(unsigned target, unsigned source) override { forward(&Squarer::multiply, target, source); }
  void keep_transformed(unsigned operand, unsigned source) override {
    forward(&Squarer::keep_transformed, operand, source);
  }
  void multiply_by_transformed(unsigned target, unsigned operand) override {
    forward(&Squarer::multiply_by_transformed, target, operand);
  }

  void multiply_by_differences(unsigned target, unsigned minuend,
                               std::span<const unsigned> operands) override {
    call([=, copy = std::vector(operands.begin(), operands.end())](Squarer& squarer) {
      squarer.multiply_by_differences(target, minuend, copy);
    });
  }

  unsigned reserve_operands(unsigned most, u64 bytes) override {
    return call([=](Squarer& squarer) { return squarer.reserve_operands(most, bytes); }, most * 0.002);
  }

  Spectra* reserve_spectra(unsigned count, u64 bytes) override {
    spectra_ = call([=](Squarer& squarer) { return squarer.reserve_spectra(count, bytes); }, count * 0.002);
    return spectra_ != nullptr ? this : nullptr;
  }

  double take_roundoff() override {
    return finish([](Squarer& squarer) { return squarer.take_roundoff(); });
  }

  bool take_exact_check() override {
    return finish([](Squarer& squarer) { return squarer.take_exact_check(); });
  }

  Transform transform() const override { return inner_->transform(); }

 private:
  // A GPU queues its work, and so is busy from the first call until one that waits for it.
  template <class Work>
  std::invoke_result_t<Work, Squarer&> call(Work work, double host_seconds = 0) {
    if (!watch_.watchdog) return Watched::call(std::move(work));
    if (watch_.duty && (!busy_ || busy_->is_overdue())) busy_.emplace(*watch_.duty);
    return call_at_once(std::move(work), host_seconds);
  }

  template <class Work>
  std::invoke_result_t<Work, Squarer&> finish(Work work, double host_seconds = 0) {
    auto result = call_at_once(std::move(work), host_seconds);
    busy_.reset();
    return result;
  }

  void keep_spectrum(unsigned spectrum, unsigned source) override {
    call([=, spectra = spectra_](Squarer&) { spectra->keep_spectrum(spectrum, source); });
  }
  void correlate(const Correlation& sums) override {
    call([=, spectra = spectra_](Squarer&) { spectra->correlate(sums); });
  }
  void take_sum(unsigned target, unsigned sum) override {
    call([=, spectra = spectra_](Squarer&) { spectra->take_sum(target, sum); });
  }

  void forward(void (Squarer::*operation)(unsigned, unsigned), unsigned first, unsigned second) {
    call([=](Squarer& squarer) { (squarer.*operation)(first, second); });
  }

  const double conversion_seconds_;
  Spectra* spectra_ = nullptr;
  std::optional<Duty::Busy> busy_;
};

class WatchedBatch : public Watched<ResidueBatch> {
 public:
  WatchedBatch(std::shared_ptr<ResidueBatch> inner, DeviceWatch watch, u64 exponent)
      : Watched(std::move(inner), std::move(watch)), conversion_seconds_(conversion_seconds(exponent)) {}

  std::optional<u32> add_place(u64 exponent, u32 registers, u32 operands) override {
    return call([=](ResidueBatch& batch) { return batch.add_place(exponent, registers, operands); });
  }

  bool add_operands(u32 place, u32 operands) override {
    return call([=](ResidueBatch& batch) { return batch.add_operands(place, operands); });
  }

  void remove_place(u32 place) override {
    call([=](ResidueBatch& batch) { batch.remove_place(place); });
  }

  std::vector<PlaceOutcome> run(const std::vector<PlaceWork>& work) override {
    size_t values = 0;
    for (const PlaceWork& item : work) values += item.writes.size() + item.reads.size();
    return call([work](ResidueBatch& batch) { return batch.run(work); },
                conversion_seconds_ * static_cast<double>(values));
  }

 private:
  const double conversion_seconds_;
};

class WatchedSquaring : public Watched<SquaringDevice> {
 public:
  WatchedSquaring(std::shared_ptr<SquaringDevice> inner, const DeviceWatch& watch)
      : Watched(std::move(inner), watch) {
    speeds = inner_->speeds;
  }

  std::string name() const override { return inner_->name(); }
  bool can_square() const override { return inner_->can_square(); }
  u64 spare_memory() const override { return watch_.memory_bytes.value_or(inner_->spare_memory()); }
  unsigned most_terms(u64 exponent) const override { return inner_->most_terms(exponent); }
  unsigned jobs_at_once(u64 exponent) const override { return inner_->jobs_at_once(exponent); }
  unsigned cores() const override { return inner_->cores(); }
  void on_cores(const std::function<void()>& work) override { inner_->on_cores(work); }
  std::shared_ptr<void> take_turn() override {
    return watch_.duty ? std::make_shared<Duty::Busy>(*watch_.duty) : nullptr;
  }

  std::unique_ptr<Squarer> make_squarer(const SquarerRequest& request) override {
    std::shared_ptr<Squarer> squarer =
        call([=](SquaringDevice& device) { return device.make_squarer(request); },
             conversion_seconds(request.exponent));
    return squarer ? std::make_unique<WatchedSquarer>(std::move(squarer), watch_, request.exponent) : nullptr;
  }

  unsigned places_that_fill(u64 exponent) const override { return inner_->places_that_fill(exponent); }

  std::optional<BatchOffer> batch_offer(const BatchRequest& request) override {
    return call([=](SquaringDevice& device) { return device.batch_offer(request); });
  }

  std::shared_ptr<ResidueBatch> make_batch(const BatchRequest& request) override {
    std::shared_ptr<ResidueBatch> batch =
        call([=](SquaringDevice& device) { return device.make_batch(request); });
    return batch ? std::make_shared<WatchedBatch>(std::move(batch), watch_, request.exponent) : nullptr;
  }
};

}  // namespace

DeviceEngines under_watch(DeviceEngines engines, const DeviceWatch& watch) {
  if (!watch.watchdog && !watch.duty && !watch.memory_bytes) return engines;
  if (engines.search) engines.search = std::make_shared<WatchedSearch>(std::move(engines.search), watch);
  if (engines.numbers) engines.numbers = std::make_shared<WatchedNumbers>(std::move(engines.numbers), watch);
  if (engines.squaring)
    engines.squaring = std::make_shared<WatchedSquaring>(std::move(engines.squaring), watch);
  return engines;
}

}  // namespace mersenne
