#include "gpu/squaring/gpu_squarer.h"

#include <bit>
#include <functional>

#include "core/squaring/modulus.h"
#include "gpu/programs/programs.h"
#include "gpu/runtime/kernel.h"
#include "gpu/squaring/receipts.h"
#include "gpu/squaring/transform_tables.h"
#include "gpu/squaring/words.h"

namespace mersenne::gpu {
namespace {

LaunchShape shape_of_tiles(u32 points, u32 tile_points) {
  return {.groups = points / tile_points,
          .group_size = tile_points / TILE_RADIX,
          .local_bytes = static_cast<u32>(tile_points * sizeof(Complex))};
}

// Registers rest as words. In a run of squarings the value stays among the points, which go back and forth
// between two buffers: the carry pass reads its neighbour's columns, and so cannot work in place.
class GpuSquarer : public Squarer {
 public:
  GpuSquarer(const std::shared_ptr<Device>& device, const SquarerRequest& request, const TransformPlan& plan)
      : plan_(plan),
        modulus_(request.exponent),
        constants_(carry_constants(plan)),
        carry_kernel_(device, embedded_program("squaring"), "carry_pass_" + std::to_string(plan.height)),
        strided_kernel_(device, embedded_program("squaring"), "strided_pass"),
        square_kernel_(device, embedded_program("squaring"), "square_pass"),
        multiply_kernel_(device, embedded_program("squaring"), "multiply_pass"),
        add_kernel_(device, embedded_program("squaring"), "add_words"),
        registers_(request.registers),
        operands_(request.operands),
        spare_words_(device, plan.points()),
        points_(device, plan.points()),
        spare_points_(device, plan.points()),
        roundoff_(device, 1),
        host_words_(device, plan.points()),
        staged_roundoff_(device, 1),
        receipts_(device, stream_),
        stream_(device) {
    receipts_.start();
    const auto upload = [&]<class T>(const std::vector<T>& table) {
      Buffer<T> buffer(device, table.size());
      stream_.write(buffer, table);
      table_checks_.emplace_back(
          [this, view = View<T>(buffer), checksum = Receipts::checksum_of(std::span(table))] {
            receipts_.add_checksum(view);
            receipts_.expect_checksum(checksum);
          });
      return buffer;
    };
    for (Buffer<WordPair>& words : registers_) words = {device, plan.points()};
    for (Buffer<Complex>& points : operands_) points = {device, plan.points()};
    carry_roots_ = upload(carry_roots(plan));
    carry_weights_ = upload(carry_weights(plan));
    stage_roots_ = upload(stage_roots());
    for (const StridedPass& pass : plan.strided) {
      strided_.push_back({pass, upload(strided_coarse_roots(pass)), upload(strided_root_offsets(pass))});
    }
    lines_ = upload(product_lines(plan));
    line_roots_ = upload(product_line_roots(plan));
    stream_.zero(roundoff_);
    check_tables();
    receipts_.check();
  }

  void write(unsigned target, const mpz_class& value) override {
    split_into_words(value, plan_.bits, host_words_);
    stream_.upload(registers_.at(target), host_words_);
    receipts_.add_checksum(registers_.at(target));
    receipts_.expect_checksum(Receipts::checksum_of<WordPair>(host_words_));
    receipts_.check();
  }

  mpz_class read(unsigned source) override {
    stream_.download(host_words_, registers_.at(source));
    receipts_.add_checksum(registers_.at(source));
    check_tables();
    stream_.wait();
    receipts_.expect_checksum(Receipts::checksum_of<WordPair>(host_words_));
    receipts_.check();
    mpz_class value = join_words(host_words_, plan_.bits);
    modulus_.reduce(value);
    return value;
  }

  void copy(unsigned target, unsigned source) override {
    stream_.copy(registers_.at(target), registers_.at(source));
    receipts_.add_checksum(registers_.at(target));
    receipts_.add_checksum(registers_.at(source), -1);
  }

  void square(unsigned target, u64 count, const StepRule& rule) override {
    if (count == 0) return;
    carry({}, points_, registers_.at(target));
    for (u64 index = 0;; ++index) {
      split(points_);
      receipts_.launch(square_kernel_, product_shape(), 0, 0, points_, stage_roots_, lines_, line_roots_);
      rejoin(points_);
      if (index + 1 == count) break;
      carry(points_, spare_points_, {}, rule(index));
      std::swap(points_, spare_points_);
    }
    carry(points_, {}, registers_.at(target), rule(count - 1));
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

  double take_roundoff() override {
    stream_.download(staged_roundoff_, roundoff_);
    stream_.zero(roundoff_);
    receipts_.check();
    return static_cast<double>(std::bit_width(staged_roundoff_[0])) / ROUNDOFF_STEPS_PER_UNIT;
  }

  Transform transform() const override { return {plan_.words(), false}; }

 private:
  struct StridedTables {
    StridedPass pass;
    Buffer<Complex> coarse_roots;
    Buffer<Complex> root_offsets;
  };

  // No value leaves the device before its tables have been seen whole again.
  void check_tables() {
    for (const auto& check : table_checks_) check();
  }

  void carry(const View<Complex>& from, const View<Complex>& to, const View<WordPair>& words,
             const SquaringStep& step = {}) {
    const LaunchShape shape{.groups = groups_for(plan_.width, CARRY_GROUP - CARRY_OVERLAP),
                            .group_size = CARRY_GROUP};
    const CarryStep carried = carry_step(plan_, step);
    receipts_.launch(carry_kernel_, shape, plan_.width, seal_of_carry(carried, &constants_), from, to, words,
                     carry_roots_, carry_weights_, roundoff_, carried, constants_);
  }

  // Up to the last pass, which the product does itself.
  void transform_into(const View<Complex>& points, unsigned source) {
    carry({}, points, registers_.at(source));
    split(points);
  }

  void multiply_by_points(unsigned target, const View<Complex>& factor) {
    transform_into(points_, target);
    receipts_.launch(multiply_kernel_, product_shape(), 0, 0, points_, factor, stage_roots_, lines_,
                     line_roots_);
    rejoin(points_);
    carry(points_, {}, registers_.at(target));
  }

  void add_multiple(unsigned target, unsigned source, i32 sign) {
    const u32 sizes =
        seal_word(seal_word(seal_word(constants_.words, constants_.short_word_bits), constants_.long_words),
                  static_cast<u32>(sign));
    receipts_.launch(add_kernel_, {groups_for(plan_.points(), CARRY_GROUP), CARRY_GROUP}, sizes, 0,
                     spare_words_, registers_.at(target), registers_.at(source), sign, constants_.words,
                     constants_.short_word_bits, constants_.long_words);
    std::swap(spare_words_, registers_.at(target));
  }

  void run_strided(const View<Complex>& points, const StridedTables& tables, bool backward) {
    const StridedPass& pass = tables.pass;
    receipts_.launch(strided_kernel_, shape_of_tiles(plan_.points(), pass.length * pass.lines),
                     seal_word(seal_word(pass.stride, pass.lines), u32{backward}), 0, points, stage_roots_,
                     tables.coarse_roots, tables.root_offsets, pass.stride, pass.lines, u32{backward});
  }
  void split(const View<Complex>& points) {
    for (const StridedTables& tables : strided_) run_strided(points, tables, false);
  }
  void rejoin(const View<Complex>& points) {
    for (size_t i = strided_.size(); i-- > 0;) run_strided(points, strided_[i], true);
  }

  LaunchShape product_shape() const { return shape_of_tiles(plan_.points(), 2 * plan_.line_length); }

  TransformPlan plan_;
  MersenneModulus modulus_;
  CarryConstants constants_;
  Kernel carry_kernel_;
  Kernel strided_kernel_;
  Kernel square_kernel_;
  Kernel multiply_kernel_;
  Kernel add_kernel_;
  std::vector<Buffer<WordPair>> registers_;
  std::vector<Buffer<Complex>> operands_;
  Buffer<WordPair> spare_words_;
  Buffer<Complex> points_;
  Buffer<Complex> spare_points_;
  Buffer<u32> roundoff_;
  Buffer<Complex> carry_roots_;
  Buffer<Weight> carry_weights_;
  Buffer<Complex> stage_roots_;
  std::vector<StridedTables> strided_;
  Buffer<ProductLine> lines_;
  Buffer<Complex> line_roots_;
  Staging<WordPair> host_words_;
  Staging<u32> staged_roundoff_;
  std::vector<std::function<void()>> table_checks_;
  Receipts receipts_;
  Stream stream_;
};

}  // namespace

u32 tile_points_for(const DeviceInfo& device) {
  // Drivers may keep a few bytes of local memory for themselves.
  const u32 by_memory = (device.local_memory_bytes - 1) / sizeof(Complex);
  return std::bit_floor(
      std::min(by_memory, TILE_RADIX * std::min<u32>(device.largest_group, LARGEST_TILE_GROUP)));
}

std::unique_ptr<Squarer> make_gpu_squarer(const std::shared_ptr<Device>& device,
                                          const SquarerRequest& request, const TransformPlan& plan) {
  return std::make_unique<GpuSquarer>(device, request, plan);
}

}  // namespace mersenne::gpu
