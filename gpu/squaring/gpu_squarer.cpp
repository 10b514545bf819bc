#include "gpu/squaring/gpu_squarer.h"

#include <bit>

#include "core/squaring/modulus.h"
#include "core/squaring/words.h"
#include "gpu/squaring/fp64_passes.h"
#include "gpu/squaring/host_parts.h"
#include "gpu/squaring/integer_passes.h"
#include "gpu/squaring/spectrum_table.h"

namespace mersenne::gpu {
namespace {

// Registers rest as words. In a run of squarings the value stays among the points, which go back and forth
// between two buffers: the carry pass reads its neighbour's columns, and so cannot work in place.
// After its words, a register has one more pair, which starts with their balance
// (kernels/squaring/carry_group.h).
template <class Passes>
class GpuSquarer : public Squarer, private Spectra {
  using Point = typename Passes::Point;
  using Pair = typename Passes::Pair;

 public:
  GpuSquarer(const std::shared_ptr<Device>& device, const SquarerRequest& request, const TransformPlan& plan)
      : device_(device),
        plan_(plan),
        exponent_(request.exponent),
        terms_(request.terms),
        modulus_(request.exponent),
        add_kernel_(device, Passes::program(), "add_words"),
        registers_(request.registers),
        operands_(request.operands),
        spare_words_(device, plan.points() + 1),
        points_(device, plan.values()),
        spare_points_(device, points_.size()),
        roundoff_(device, 1),
        host_words_(device, plan.points() + 1),
        zero_(device, 1),
        staged_roundoff_(device, 1),
        receipts_(device, Passes::program(), stream_),
        stream_(device),
        passes_(device, plan_, receipts_) {
    for (Buffer<Pair>& words : registers_) words = {device, plan.points() + 1};
    for (Buffer<Point>& points : operands_) points = {device, points_.size()};
    receipts_.start();
    stream_.zero(roundoff_);
    stream_.upload(spare_words_, host_words_);  // Oclgrind counts only a whole upload as initialising
    receipts_.add_tables();
    receipts_.check();
  }

  void write(unsigned target, const mpz_class& value) override {
    const std::span<Pair> words = host_words_.first(plan_.points());
    in_host_parts(words.size(),
                  [&](size_t first, size_t end) { split_part(value, plan_.bits, words, first, end); });
    const u32 checksum = Receipts::checksum_of(words);
    host_words_.back() = {static_cast<i32>(checksum)};
    stream_.upload(registers_.at(target), host_words_);
    receipts_.add_checksum(registers_.at(target).first(words.size()));
    receipts_.expect_checksum(checksum);
    receipts_.check();
  }

  mpz_class read(unsigned source) override { return value_of(download(source)); }

  // Joining the words idles the device for many squarings, and the lowest that is not 0 nearly always tells.
  // Both 0 and the modulus would have it within 1 of a multiple of its base.
  bool is_zero(unsigned source) override {
    const std::span<const Pair> words = download(source);
    const auto lowest =
        std::ranges::find_if(words, [](const Pair& pair) { return pair.low != 0 || pair.high != 0; });
    if (lowest == words.end()) return true;
    const i64 size = std::abs(lowest->low != 0 ? lowest->low : lowest->high);
    const bool tells =
        plan_.bits == exponent_ && size > 1 && size < (i64{1} << plan_.bits / plan_.words()) - 1;
    return !tells && value_of(words) == 0;
  }

  void copy(unsigned target, unsigned source) override {
    stream_.copy(registers_.at(target), registers_.at(source));
    receipts_.add_checksum(registers_.at(target));
    receipts_.add_checksum(registers_.at(source), -1);
  }

  void square(unsigned target, u64 count, const StepRule& rule) override {
    multiply_in_turn(target, count, rule, [&](u64) { multiply_points({}); });
  }

  void add(unsigned target, unsigned source) override { add_multiple(target, source, 1); }
  void subtract(unsigned target, unsigned source) override { add_multiple(target, source, -1); }

  void multiply(unsigned target, unsigned source) override {
    transform_into(spare_points_, source);
    multiply_by_points(target, spare_points_);
  }

  void keep_transformed(unsigned operand, unsigned source) override {
    transform_into(operands_.at(operand), source);
  }
  void multiply_by_transformed(unsigned target, unsigned operand) override {
    multiply_by_points(target, operands_.at(operand));
  }

  void multiply_by_differences(unsigned target, unsigned minuend,
                               std::span<const unsigned> operands) override {
    multiply_in_turn(target, operands.size(), plain_step, [&](u64 index) {
      multiply_points(operands_.at(minuend), operands_.at(operands[index]));
    });
  }

  unsigned reserve_operands(unsigned most, u64 bytes) override {
    const unsigned wanted = operands_in(bytes, points_.size() * sizeof(Point), operands_.size(), most);
    try {
      while (operands_.size() < wanted) operands_.emplace_back(device_, points_.size());
    } catch (const OutOfDeviceMemory&) {
      return static_cast<unsigned>(operands_.size());
    }
    return wanted;
  }

  Spectra* reserve_spectra(unsigned count, u64 bytes) override {
    stream_.wait();
    spectra_.reset();
    if ((count + kSums) * points_.size() * sizeof(Point) > bytes) return nullptr;
    try {
      spectra_.emplace(device_, passes_, points_.size(), 2 * plan_.line_length, count);
    } catch (const OutOfDeviceMemory&) {
      return nullptr;
    }
    return this;
  }

  double take_roundoff() override {
    stream_.download(staged_roundoff_, roundoff_);
    stream_.zero(roundoff_);
    receipts_.check();
    return static_cast<double>(std::bit_width(staged_roundoff_[0])) / ROUNDOFF_STEPS_PER_UNIT;
  }

  Transform transform() const override { return {plan_.words(), false, terms_}; }

 private:
  void keep_spectrum(unsigned spectrum, unsigned source) override {
    transform_into(points_, source);
    spectra_->keep(spectrum, points_);
  }

  void correlate(const Correlation& sums) override { spectra_->correlate(sums); }

  void take_sum(unsigned target, unsigned sum) override {
    spectra_->take_sum(points_, sum);
    join(points_);
    stream_.upload(balance_of(registers_.at(target)), zero_);
    carry(points_, {}, registers_.at(target));
  }

  // No value leaves the device before its tables have been seen whole again.
  std::span<const Pair> download(unsigned source) {
    const std::span<const Pair> words = host_words_.first(plan_.points());
    stream_.download(host_words_, registers_.at(source));
    receipts_.add_checksum(registers_.at(source).first(words.size()));
    receipts_.add_tables();
    stream_.wait();
    const u32 checksum = Receipts::checksum_of(words);
    receipts_.expect_checksum(checksum);
    receipts_.check();
    if (static_cast<u32>(host_words_.back().low) != checksum) throw_broken_seal(*device_, "a residue");
    return words;
  }

  mpz_class value_of(std::span<const Pair> words) {
    mpz_class value = join_words(words, plan_.bits);
    modulus_.reduce(value);
    return value;
  }

  void carry(const View<Point>& from, const View<Point>& to, const View<Pair>& words,
             const SquaringStep& step = {}) {
    passes_.carry(from, to, words, roundoff_, words.size() == 0 ? words : balance_of(words), step);
  }

  View<Pair> balance_of(const View<Pair>& words) const { return words.view(plan_.points(), 1); }

  template <class Product>
  void multiply_in_turn(unsigned target, u64 count, const StepRule& rule, const Product& product) {
    if (count == 0) return;
    carry({}, points_, registers_.at(target));
    for (u64 index = 0;; ++index) {
      product(index);
      if (index + 1 == count) break;
      carry(points_, spare_points_, {}, rule(index));
      std::swap(points_, spare_points_);
    }
    carry(points_, {}, registers_.at(target), rule(count - 1));
  }

  void split(const View<Point>& points) {
    for (size_t pass = 0; pass < plan_.strided.size(); ++pass) passes_.strided(points, pass, false);
  }

  void join(const View<Point>& points) {
    for (size_t pass = plan_.strided.size(); pass-- > 0;) passes_.strided(points, pass, true);
  }

  void multiply_points(const View<Point>& factor, const View<Point>& subtrahend = {}) {
    if constexpr (std::is_same_v<Passes, Fp64Passes>) {
      if (factor.size() == 0 && passes_.square_staggered(points_)) return;
    }
    split(points_);
    passes_.product(points_, factor, subtrahend);
    join(points_);
  }

  // Up to the last pass, which the product does itself. The source keeps its words, and so its balance.
  void transform_into(const View<Point>& points, unsigned source) {
    passes_.carry({}, points, registers_.at(source), roundoff_, balance_of(spare_words_), {});
    split(points);
  }

  void multiply_by_points(unsigned target, const View<Point>& factor) {
    carry({}, points_, registers_.at(target));
    multiply_points(factor);
    carry(points_, {}, registers_.at(target));
  }

  void add_multiple(unsigned target, unsigned source, i32 sign) {
    const u32 words = plan_.words();
    const auto short_word_bits = static_cast<u32>(plan_.bits / words);
    const auto long_words = static_cast<u32>(plan_.bits % words);
    const u32 sizes =
        seal_word(seal_word(seal_word(words, short_word_bits), long_words), static_cast<u32>(sign));
    stream_.upload(balance_of(spare_words_), zero_);
    receipts_.launch(add_kernel_, {groups_for(plan_.points(), CARRY_GROUP), CARRY_GROUP}, sizes, 0,
                     spare_words_, registers_.at(target), registers_.at(source), balance_of(spare_words_),
                     sign, words, short_word_bits, long_words);
    std::swap(spare_words_, registers_.at(target));
  }

  std::shared_ptr<Device> device_;
  TransformPlan plan_;
  u64 exponent_;
  unsigned terms_;
  MersenneModulus modulus_;
  Kernel add_kernel_;
  std::vector<Buffer<Pair>> registers_;
  std::vector<Buffer<Point>> operands_;
  std::optional<SpectrumTable<Passes>> spectra_;
  Buffer<Pair> spare_words_;
  Buffer<Point> points_;
  Buffer<Point> spare_points_;
  Buffer<u32> roundoff_;
  Staging<Pair> host_words_;
  Staging<Pair> zero_;  // Oclgrind takes a fill for uninitialised
  Staging<u32> staged_roundoff_;
  Receipts receipts_;
  Stream stream_;
  Passes passes_;  // it owns no memory, and needs the stream for its tables
};

}  // namespace

u32 tile_points_for(const DeviceInfo& device, TransformKind kind) {
  const bool in_fp64 = kind == TransformKind::Fp64;
  // Drivers may keep a few bytes of local memory for themselves.
  const u32 by_memory = (device.local_memory_bytes - 1) / (in_fp64 ? sizeof(Complex) : sizeof(Gaussian));
  return std::bit_floor(std::min(
      by_memory,
      TILE_RADIX * std::min<u32>(device.largest_group, in_fp64 ? FP64_TILE_GROUP : LARGEST_TILE_GROUP)));
}

std::optional<TransformPlan> plan_transform(const DeviceInfo& device, TransformKind kind,
                                            const SquarerRequest& request) {
  const auto plan = kind == TransformKind::Fp64 ? plan_fp64_transform : plan_integer_transform;
  return plan(request.exponent, request.longer_than, tile_points_for(device, kind), request.terms);
}

std::unique_ptr<Squarer> make_gpu_squarer(const std::shared_ptr<Device>& device,
                                          const SquarerRequest& request, const TransformPlan& plan) {
  if (plan.primes == 0) return std::make_unique<GpuSquarer<Fp64Passes>>(device, request, plan);
  return std::make_unique<GpuSquarer<IntegerPasses>>(device, request, plan);
}

}  // namespace mersenne::gpu
