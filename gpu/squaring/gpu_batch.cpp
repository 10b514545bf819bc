#include "gpu/squaring/gpu_batch.h"

#include "core/base/stopwatch.h"
#include "core/squaring/modulus.h"
#include "gpu/squaring/batch_launches.h"
#include "gpu/squaring/batch_steps.h"
#include "gpu/squaring/pool.h"
#include "gpu/squaring/receipts.h"
#include "gpu/squaring/register_staging.h"
#include "gpu/squaring/sum_table.h"

namespace mersenne::gpu {
namespace {

template <class Arithmetic>
class GpuBatch : public ResidueBatch {
  using Pair = typename Arithmetic::Pair;

 public:
  GpuBatch(const std::shared_ptr<Device>& device, const BatchPlan& plan, bool checked, RunPermit permit)
      : device_(device),
        plan_(plan),
        checked_(checked),
        permit_(std::move(permit)),
        launches_(device, plan),
        registers_(device, plan.points(), places_that_fill_),
        operands_(device, plan.operand_points(), places_that_fill_),
        distances_(device, 2 * plan.column_height(), places_that_fill_),
        weights_(device, plan.column_count(), places_that_fill_),
        register_sums_(device),
        operand_sums_(device),
        staging_(device, plan.points()),
        stream_(device) {}

  std::optional<u32> add_place(u64 exponent, u32 registers, u32 operands) override {
    const u32 number = places_.empty() ? 0 : places_.rbegin()->first + 1;
    Place& place = places_[number] = {&exponents_.try_emplace(exponent, plan_, exponent).first->second};
    ++place.of->places;
    try {
      launches_.make_room_for(places_.size());
      if (place.of->places == 1) make_tables(*place.of);
      place.registers = registers_.take(registers, stream_);
      register_sums_.resize(registers_.end());
      if (add_operands(number, operands)) return number;
    } catch (const OutOfDeviceMemory&) {
      // The job goes elsewhere.
    }
    remove_place(number);
    return std::nullopt;
  }

  bool add_operands(u32 number, u32 operands) override {
    PoolRun& held = places_.at(number).operands;
    if (operands <= held.count) return true;
    PoolRun more;
    try {
      more = operands_.take(operands, stream_);
      operand_sums_.resize(operands_.end());
    } catch (const OutOfDeviceMemory&) {
      operands_.give_back(more);
      return false;
    }
    stream_.copy(operands_.view({more.first, held.count}), operands_.view(held));
    const std::span<i32> sums = operand_sums_.sums();
    std::copy_n(sums.begin() + held.first, held.count, sums.begin() + more.first);
    operands_.give_back(std::exchange(held, more));
    return true;
  }

  void remove_place(u32 number) override {
    const Place place = places_.extract(number).mapped();
    registers_.give_back(place.registers);
    operands_.give_back(place.operands);
    if (--place.of->places > 0) return;
    distances_.give_back(place.of->distances);
    weights_.give_back(place.of->weights);
    exponents_.erase(u64{place.of->exponent});
  }

  std::vector<PlaceOutcome> run(const std::vector<PlaceWork>& work) override {
    const std::shared_ptr<void> permitted = permit_ ? permit_() : nullptr;
    std::vector<PlaceOutcome> outcomes(work.size());
    write_registers(work);
    take_steps(work, outcomes);
    read_registers(work, outcomes);
    // Tables that have gone bad would fail every check from then on.
    for (size_t index = 0; index < work.size(); ++index)
      places_.at(work[index].place).of->tables_are_sent &= outcomes[index].is_sound();
    return outcomes;
  }

 private:
  struct Exponent {
    Exponent(const BatchPlan& of_batch, u64 p)
        : exponent(p), plan(with_bits(of_batch, p)), sums(plan), modulus(p) {}

    u64 exponent;
    BatchPlan plan;
    WordSums sums;
    MersenneModulus modulus;
    std::vector<typename Arithmetic::Distance> host_distances;
    std::vector<ColumnWeight<Arithmetic>> host_weights;
    PoolRun distances;
    PoolRun weights;
    bool tables_are_sent = false;
    u32 places = 0;
  };

  struct Place {
    Exponent* of = nullptr;
    PoolRun registers;
    PoolRun operands;
  };

  static BatchPlan with_bits(BatchPlan plan, u64 exponent) {
    plan.take(exponent, 1);
    return plan;
  }

  void make_tables(Exponent& of) {
    const Arithmetic arithmetic(of.plan);
    const Tables tables(of.plan, arithmetic);
    of.host_distances = tables.distances(plan_.column_height(), 2);
    const WordBase base = of.plan.base();
    for (u32 column = 0; column < plan_.column_count(); ++column) {
      auto& [first, wraps, longs] =
          of.host_weights.emplace_back(ColumnWeight<Arithmetic>{tables.weight(2 * column, WeightOf::Thread)});
      for (size_t n = 0; n < of.host_distances.size(); ++n) {
        const u32 room = of.host_distances[n].room;
        wraps |= u64{first.fraction >= room} << n;
        longs |= u64{(first.fraction + base.words - room) % base.words < base.long_words} << n;
      }
    }
    of.distances = distances_.take(1, stream_);
    of.weights = weights_.take(1, stream_);
  }

  RegisterTransfer transfer_of(u32 place_number, u32 number, const mpz_class* written = nullptr) const {
    const Place& place = places_.at(place_number);
    if (number >= place.registers.count) throw std::out_of_range("a batch's place has no such register");
    return {place.of->plan.bits, &place.of->sums, place.registers.first + number, written};
  }

  void write_registers(const std::vector<PlaceWork>& work) {
    std::vector<RegisterTransfer> writes;
    for (const PlaceWork& item : work) {
      for (const auto& [number, value] : item.writes)
        writes.push_back(transfer_of(item.place, number, &value));
    }
    staging_.write(writes, registers_, stream_);
    for (const RegisterTransfer& write : writes)
      register_sums_.sums()[write.at] = static_cast<i32>(write.sum);
  }

  void read_registers(const std::vector<PlaceWork>& work, std::vector<PlaceOutcome>& outcomes) {
    std::vector<RegisterTransfer> reads;
    for (const PlaceWork& item : work) {
      for (const u32 number : item.reads) reads.push_back(transfer_of(item.place, number));
    }
    staging_.read(reads, registers_, stream_);
    auto read = reads.begin();
    for (size_t item = 0; item < work.size(); ++item) {
      for (PlaceOutcome& outcome = outcomes[item]; outcome.values.size() < work[item].reads.size(); ++read) {
        outcome.is_exact &= read->sum == check_residue(register_sums_.sums()[read->at]);
        places_.at(work[item].place).of->modulus.reduce(outcome.values.emplace_back(std::move(read->read)));
      }
    }
  }

  // With the item of the work that each is for, the longest first.
  std::vector<std::pair<PlaceTask, size_t>> make_tasks(const std::vector<PlaceWork>& work,
                                                       SealedSteps& steps) {
    std::vector<std::pair<PlaceTask, size_t>> tasks;
    std::pair<const void*, const Exponent*> listed;
    StepList list;
    for (size_t item = 0; item < work.size(); ++item) {
      if (!work[item].steps || work[item].steps->empty()) continue;
      const Place& place = places_.at(work[item].place);
      Exponent& of = *place.of;
      const decltype(listed) wanted(work[item].steps.get(), &of);
      if (std::exchange(listed, wanted) != wanted) list = steps.add(*work[item].steps, of.plan, of.sums);
      if (list.registers > place.registers.count || list.operands > place.operands.count)
        throw std::out_of_range("a batch's place has no such register or operand");
      if (!std::exchange(of.tables_are_sent, true)) {
        stream_.write(distances_.view(of.distances), of.host_distances);
        stream_.write(weights_.view(of.weights), of.host_weights);
      }
      tasks.emplace_back(PlaceTask{list.first, list.length, place.registers.first, place.operands.first,
                                   of.distances.first, of.weights.first, of.plan.base().short_word_bits,
                                   static_cast<i32>(of.sums.carry_factor())},
                         item);
    }
    std::ranges::stable_sort(tasks, std::greater(), [](const auto& task) { return task.first.length; });
    return tasks;
  }

  template <class T>
  View<T> send(Buffer<T>& buffer, const std::vector<T>& values) {
    constexpr size_t kLeastBytes = 1 << 18;  // so that it seldom grows: see Pool
    if (buffer.size() < values.size())
      buffer = {device_, std::max(2 * values.size(), kLeastBytes / sizeof(T))};
    stream_.write(buffer.first(values.size()), values);
    return buffer.first(values.size());
  }

  void take_steps(const std::vector<PlaceWork>& work, std::vector<PlaceOutcome>& outcomes) {
    const u32 stamp = new_stamp(), together = launches_.tasks_a_group();
    SealedSteps steps(stamp, checked_);
    const std::vector<std::pair<PlaceTask, size_t>> made = make_tasks(work, steps);
    if (made.empty()) return;
    std::vector<PlaceTask> tasks(groups_for(made.size(), together) * together);
    for (u32 index = 0; index < tasks.size(); ++index) {
      if (index < made.size()) tasks[index] = made[index].first;
      tasks[index].seal = seal_of_place(&tasks[index], index, stamp);
    }
    std::vector<PlaceReport> reports(tasks.size());
    const BatchMemory<Arithmetic> memory{send(tasks_, tasks),
                                         send(steps_, steps.all()),
                                         send(reports_, reports),
                                         registers_.all(),
                                         register_sums_.send(stream_),
                                         operands_.all(),
                                         operand_sums_.send(stream_),
                                         distances_.all(),
                                         weights_.all()};
    stream_.wait();  // so that the sums' travel is not timed as the launch
    const Stopwatch since_launch;
    launches_.launch(stream_, memory, tasks, stamp);
    stream_.read(reports, memory.reports);
    const double seconds = since_launch.seconds();
    register_sums_.fetch(stream_);
    operand_sums_.fetch(stream_);
    stream_.wait();
    for (size_t index = 0; index < made.size(); ++index) {
      const PlaceReport& report = reports[index];
      outcomes[made[index].second] = {.roundoff = roundoff_of(report.roundoff),
                                      .is_exact = report.is_inexact == 0,
                                      .is_whole = report.signature == launches_.signature_of(tasks[index]),
                                      .gpu_seconds = seconds};
    }
  }

  std::shared_ptr<Device> device_;
  BatchPlan plan_;
  u32 places_that_fill_ = plan_.places_that_fill(device_->info());
  bool checked_;
  RunPermit permit_;
  BatchLaunches<Arithmetic> launches_;
  std::map<u64, Exponent> exponents_;
  std::map<u32, Place> places_;
  Pool<Pair> registers_;
  Pool<typename Arithmetic::Point> operands_;
  Pool<typename Arithmetic::Distance> distances_;
  Pool<ColumnWeight<Arithmetic>> weights_;
  SumTable register_sums_;
  SumTable operand_sums_;
  Buffer<PlaceTask> tasks_;
  Buffer<PlaceStep> steps_;
  Buffer<PlaceReport> reports_;
  RegisterStaging<Pair> staging_;
  Stream stream_;
};

}  // namespace

std::shared_ptr<ResidueBatch> make_gpu_batch(const std::shared_ptr<Device>& device, const BatchPlan& plan,
                                             bool checked, RunPermit permit) {
  if (plan.kind == TransformKind::Fp64)
    return std::make_shared<GpuBatch<Fp64Arithmetic>>(device, plan, checked, std::move(permit));
  return std::make_shared<GpuBatch<IntegerArithmetic>>(device, plan, checked, std::move(permit));
}

}  // namespace mersenne::gpu
