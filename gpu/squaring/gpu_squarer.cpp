#include "gpu/squaring/gpu_squarer.h"

#include "core/squaring/modulus.h"
#include "core/squaring/words.h"
#include "gpu/squaring/host_parts.h"
#include "gpu/squaring/known_sums.h"
#include "gpu/squaring/spectrum_table.h"

namespace mersenne::gpu {
namespace {

// Registers rest as words, and operands as spectra. In a run of products the value stays among the points.
//
// The sums of the exact check come back with the receipts, so each operation leaves an action that follows it
// then. A squarer that is not `checked` leaves out only those between two squarings of a run. The others
// still guard its registers and copies.
template <class Arithmetic>
class GpuSquarer : public Squarer, private Spectra {
  using Point = typename Arithmetic::Point;
  using Pair = typename Arithmetic::Pair;
  using Slice = typename Passes<Arithmetic>::Slice;

 public:
  GpuSquarer(const std::shared_ptr<Device>& device, const SquarerRequest& request, const TransformPlan& plan)
      : device_(device),
        plan_(plan),
        request_(request),
        modulus_(request.exponent),
        sums_(plan, request.registers),
        registers_(request.registers),
        spare_words_(device, plan.points()),
        host_words_(device, plan.points()),
        receipts_(device, stream_),
        passes_(device, plan, receipts_),
        spare_spectrum_(device, passes_.spectrum_size()),
        stream_(device) {
    receipts_.start();
    passes_.start(stream_);
    for (Buffer<Pair>& words : registers_) {
      words = {device, plan.points()};
      stream_.upload(words, host_words_);  // 0, as its sum is
    }
    while (operands_.size() < request.operands) add_operand();
    stream_.wait();
  }

  void write(unsigned target, const mpz_class& value) override {
    in_host_parts(host_words_.size(), [&](size_t first, size_t end) {
      split_part<Pair>(value, plan_.bits, host_words_, first, end);
    });
    stream_.upload(spare_words_, host_words_);
    passes_.reorder(registers_.at(target), spare_words_, true);
    receipts_.afterwards(
        [this, target, sum = sums_.sum_of<Pair>(host_words_)] { sums_.registers[target] = sum; });
    collect();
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
        plan_.bits == request_.exponent && size > 1 && size < (i64{1} << plan_.bits / plan_.words()) - 1;
    return !tells && value_of(words) == 0;
  }

  void copy(unsigned target, unsigned source) override {
    stream_.copy(registers_.at(target), registers_.at(source));
    receipts_.afterwards([this, target, source] { sums_.registers[target] = sums_.registers[source]; });
  }

  void square(unsigned target, u64 count, const StepRule& rule) override {
    multiply_in_turn(target, count, rule, request_.checked, [&](u64) {
      passes_.square();
      receipts_.afterwards([this] { sums_.multiply(sums_.points); });
    });
  }

  void add(unsigned target, unsigned source) override { add_multiple(target, source, 1); }
  void subtract(unsigned target, unsigned source) override { add_multiple(target, source, -1); }

  void multiply(unsigned target, unsigned source) override {
    transform_into(spare_spectrum_, source);
    multiply_in_turn(target, 1, plain_step, true, [&](u64) {
      passes_.multiply(spare_spectrum_);
      receipts_.afterwards([this, source] { sums_.multiply(sums_.registers[source]); });
    });
  }

  void keep_transformed(unsigned operand, unsigned source) override {
    transform_into(operands_.at(operand), source);
    receipts_.afterwards([this, operand] { sums_.operands[operand] = *sums_.points; });
  }

  void multiply_by_transformed(unsigned target, unsigned operand) override {
    multiply_in_turn(target, 1, plain_step, true, [&](u64) {
      passes_.multiply(operands_.at(operand));
      receipts_.afterwards([this, operand] { sums_.multiply(sums_.operands[operand]); });
    });
  }

  void multiply_by_differences(unsigned target, unsigned minuend,
                               std::span<const unsigned> operands) override {
    multiply_in_turn(target, operands.size(), plain_step, true, [&](u64 index) {
      passes_.multiply(operands_.at(minuend), operands_.at(operands[index]));
      receipts_.afterwards([this, minuend, subtrahend = operands[index]] {
        sums_.multiply(check_residue(i64{sums_.operands[minuend]} - sums_.operands[subtrahend]));
      });
    });
  }

  unsigned reserve_operands(unsigned most, u64 bytes) override {
    const unsigned wanted =
        operands_in(bytes, passes_.spectrum_size() * sizeof(Point), operands_.size(), most);
    try {
      while (operands_.size() < wanted) add_operand();
    } catch (const OutOfDeviceMemory&) {
      return static_cast<unsigned>(operands_.size());
    }
    return wanted;
  }

  Spectra* reserve_spectra(unsigned count, u64 bytes) override {
    collect();
    spectra_.reset();
    if ((count + kSums) * passes_.spectrum_size() * sizeof(Point) > bytes) return nullptr;
    try {
      passes_.prepare_to_correlate();
      spectra_.emplace(device_, passes_.spectrum_shape(), count);
    } catch (const OutOfDeviceMemory&) {
      return nullptr;
    }
    sums_.spectra.assign(count, 0);
    return this;
  }

  double take_roundoff() override {
    collect();
    const double roundoff = receipts_.roundoff();
    receipts_.clear_roundoff();
    if (roundoff > kRoundoffLimit) receipts_.upload_tables_again();
    return roundoff;
  }

  bool take_exact_check() override {
    collect();
    if (!sums_.has_failed()) return true;
    sums_.clear_failure();
    receipts_.upload_tables_again();
    return false;
  }

  Transform transform() const override { return {plan_.words(), false, request_.terms}; }

 private:
  void keep_spectrum(unsigned spectrum, unsigned source) override {
    const u32 row = spectra_->row_of_spectrum(spectrum);
    load(source);
    passes_.keep(spectra_->slices(), row);
    receipts_.afterwards([this, spectrum] { sums_.spectra[spectrum] = *sums_.points; });
  }

  void correlate(const Correlation& asked) override {
    spectra_->require_inside(asked);
    passes_.correlate(spectra_->slices(), asked);
    receipts_.afterwards([this, asked] { sums_.correlate(asked); });
  }

  void take_sum(unsigned target, unsigned sum) override {
    passes_.restore(spectra_->slices(), spectra_->row_of_sum(sum));
    receipts_.afterwards([this, sum] { sums_.points = sums_.correlations[sum]; });
    store(target, {});
  }

  // Nobody asks a squarer that is not `checked` how its sums came out. After an alarm they mean nothing.
  void collect() {
    receipts_.collect();
    if (request_.checked || !sums_.has_failed()) return;
    if (receipts_.roundoff() <= kRoundoffLimit)
      throw WrongResult(device_->info().name + ": a residue or a product failed its exact check");
    sums_.clear_failure();
  }

  std::span<const Pair> download(unsigned source) {
    passes_.reorder(spare_words_, registers_.at(source), false);
    stream_.download(host_words_, spare_words_);
    receipts_.afterwards(
        [this, source] { sums_.require(sums_.sum_of<Pair>(host_words_) == sums_.registers[source]); });
    collect();
    return host_words_;
  }

  mpz_class value_of(std::span<const Pair> words) {
    mpz_class value = join_words(words, plan_.bits);
    modulus_.reduce(value);
    return value;
  }

  void add_operand() {
    operands_.emplace_back(device_, passes_.spectrum_size());
    sums_.operands.push_back(0);
  }

  void load(unsigned source) {
    passes_.load(registers_.at(source));
    receipts_.after_launch([this, source](ReportedSums reported) { sums_.load(source, reported); });
  }

  void carry(const SquaringStep& step, bool checks) {
    passes_.carry(step, checks);
    if (!checks) return receipts_.afterwards([this] { sums_.points.reset(); });
    receipts_.after_launch([this, step](ReportedSums reported) { sums_.carry(step, reported); });
  }

  void store(unsigned target, const SquaringStep& step) {
    passes_.store(registers_.at(target), step);
    receipts_.after_launch([this, target, step](ReportedSums reported) {
      sums_.carry(step, reported);
      sums_.registers[target] = reported.digits;
    });
  }

  template <class Product>
  void multiply_in_turn(unsigned target, u64 count, const StepRule& rule, bool checks,
                        const Product& product) {
    if (count == 0) return;
    load(target);
    for (u64 index = 0;; ++index) {
      product(index);
      if (index + 1 == count) break;
      carry(rule(index), checks);
    }
    store(target, rule(count - 1));
  }

  void transform_into(const View<Point>& spectrum, unsigned source) {
    load(source);
    passes_.keep(std::array{Slice{passes_.spectrum_shape(), spectrum}}, 0);
  }

  void add_multiple(unsigned target, unsigned source, i32 sign) {
    passes_.add(spare_words_, registers_.at(target), registers_.at(source), sign);
    receipts_.after_launch(
        [this, target, source, sign](ReportedSums reported) { sums_.add(target, source, sign, reported); });
    std::swap(spare_words_, registers_.at(target));
  }

  std::shared_ptr<Device> device_;
  TransformPlan plan_;
  SquarerRequest request_;
  MersenneModulus modulus_;
  KnownSums sums_;
  std::vector<Buffer<Pair>> registers_;
  std::vector<Buffer<Point>> operands_;
  std::optional<SpectrumTable<Arithmetic>> spectra_;
  Buffer<Pair> spare_words_;
  Staging<Pair> host_words_;
  Receipts receipts_;
  Passes<Arithmetic> passes_;
  Buffer<Point> spare_spectrum_;
  Stream stream_;
};

}  // namespace

std::unique_ptr<Squarer> make_gpu_squarer(const std::shared_ptr<Device>& device,
                                          const SquarerRequest& request, const TransformPlan& plan) {
  if (plan.kind == TransformKind::Fp64)
    return std::make_unique<GpuSquarer<Fp64Arithmetic>>(device, request, plan);
  return std::make_unique<GpuSquarer<IntegerArithmetic>>(device, request, plan);
}

}  // namespace mersenne::gpu
