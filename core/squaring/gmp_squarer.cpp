#include "core/squaring/gmp_squarer.h"

#include <utility>
#include <vector>

#include "core/base/big_integer.h"
#include "core/squaring/exact_check.h"
#include "core/squaring/modulus.h"

namespace mersenne {
namespace {

// A checked squarer casts out the prime R of exact_check.h. If reducing xy takes Q times the modulus away,
// what is left must be xy - Q (2^p - 1) modulo R. That predicts each result's sum from its factors'.
struct Number {
  mpz_class value;
  u32 sum = 0;  // what the value must be modulo R
};

class GmpSquarer : public Squarer {
 public:
  explicit GmpSquarer(const SquarerRequest& request)
      : modulus_(request.exponent),
        checked_(request.checked),
        modulus_sum_(checked_ ? check_power(2, request.exponent) - 1 : 0),
        registers_(request.registers),
        operands_(request.operands) {}

  void write(unsigned target, const mpz_class& value) override {
    registers_.at(target) = {value, sum_of(value)};
  }

  mpz_class read(unsigned source) override {
    Number copy = registers_.at(source);
    compare_sum(copy);
    return std::move(copy.value);
  }

  void copy(unsigned target, unsigned source) override { registers_.at(target) = registers_.at(source); }

  void square(unsigned target, u64 count, const StepRule& rule) override {
    Number& number = registers_.at(target);
    for (u64 i = 0; i < count; ++i) {
      multiply_by(number, number, rule(i));
      if (i + 1 == count || (i + 1) % kProductsBetweenComparisons == 0) compare_sum(number);
    }
  }

  void add(unsigned target, unsigned source) override {
    Number& number = registers_.at(target);
    number.value += registers_.at(source).value;
    reduce(number, i64{number.sum} + registers_[source].sum);
    compare_sum(number);
  }

  void subtract(unsigned target, unsigned source) override {
    Number& number = registers_.at(target);
    number.value -= registers_.at(source).value;
    reduce(number, i64{number.sum} - registers_[source].sum);
    compare_sum(number);
  }

  void multiply(unsigned target, unsigned source) override { multiply_once(target, registers_.at(source)); }

  // GMP keeps no transform from one product to the next.
  void keep_transformed(unsigned operand, unsigned source) override {
    operands_.at(operand) = registers_.at(source);
  }

  void multiply_by_transformed(unsigned target, unsigned operand) override {
    multiply_once(target, operands_.at(operand));
  }

  void multiply_by_differences(unsigned target, unsigned minuend,
                               std::span<const unsigned> operands) override {
    for (const unsigned operand : operands) {
      const Number &from = operands_.at(minuend), &less = operands_.at(operand);
      multiply_once(target, {from.value - less.value, check_residue(i64{from.sum} - less.sum)});
    }
  }

  unsigned reserve_operands(unsigned most, u64 bytes) override {
    operands_.resize(operands_in(bytes, 8 * mpz_size(modulus_.value().get_mpz_t()), operands_.size(), most));
    return static_cast<unsigned>(operands_.size());
  }

  double take_roundoff() override { return 0; }
  bool take_exact_check() override { return std::exchange(passed_, true); }
  Transform transform() const override { return {}; }

 private:
  u32 sum_of(const mpz_class& value) const {
    return checked_ ? static_cast<u32>(mpz_fdiv_ui(value.get_mpz_t(), kCheckPrime)) : 0;
  }

  void compare_sum(const Number& number) {
    if (checked_ && sum_of(number.value) != number.sum) passed_ = false;
  }

  // `sum` is that of the value as it comes.
  void reduce(Number& number, i64 sum) {
    if (!checked_) return modulus_.reduce(number.value);
    number.sum = check_residue(sum - i64{modulus_.reduce_counting(number.value, kCheckPrime)} * modulus_sum_);
  }

  // The factor may be the number itself.
  void multiply_by(Number& number, const Number& factor, const SquaringStep& step) {
    i64 sum = i64{number.sum} * factor.sum * step.multiplier;
    product_ = number.value * factor.value;
    if (step.multiplier != 1) product_ *= step.multiplier;
    if (step.subtracted_bit) {
      subtrahend_ = 0;
      mpz_setbit(subtrahend_.get_mpz_t(), gmp_bits(*step.subtracted_bit));
      product_ -= subtrahend_;
      if (checked_) sum -= check_power(2, *step.subtracted_bit);
    }
    number.value.swap(product_);
    reduce(number, sum);
  }

  void multiply_once(unsigned target, const Number& factor) {
    multiply_by(registers_.at(target), factor, {});
    compare_sum(registers_[target]);
  }

  MersenneModulus modulus_;
  const bool checked_;
  const u32 modulus_sum_;
  bool passed_ = true;
  std::vector<Number> registers_;
  std::vector<Number> operands_;
  mpz_class product_;
  mpz_class subtrahend_;
};

}  // namespace

std::unique_ptr<Squarer> GmpSquaringDevice::make_squarer(const SquarerRequest& request) {
  return std::make_unique<GmpSquarer>(request);
}

}  // namespace mersenne
