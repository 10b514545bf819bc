#include "core/squaring/gmp_squarer.h"

#include <vector>

#include "core/base/big_integer.h"
#include "core/squaring/modulus.h"

namespace mersenne {
namespace {

class GmpSquarer : public Squarer {
 public:
  explicit GmpSquarer(const SquarerRequest& request)
      : modulus_(request.exponent), registers_(request.registers), operands_(request.operands) {}

  void write(unsigned target, const mpz_class& value) override { registers_.at(target) = value; }
  mpz_class read(unsigned source) override { return registers_.at(source); }
  void copy(unsigned target, unsigned source) override { registers_.at(target) = registers_.at(source); }

  void square(unsigned target, u64 count, const StepRule& rule) override {
    mpz_class& value = registers_.at(target);
    for (u64 i = 0; i < count; ++i) {
      const SquaringStep step = rule(i);
      modulus_.multiply(value, value);
      if (step.multiplier != 1) value *= step.multiplier;
      if (step.subtracted_bit) {
        subtrahend_ = 0;
        mpz_setbit(subtrahend_.get_mpz_t(), gmp_bits(*step.subtracted_bit));
        value -= subtrahend_;
      }
      if (step.multiplier != 1 || value < 0) modulus_.reduce(value);
    }
  }

  void add(unsigned target, unsigned source) override {
    modulus_.reduce(registers_.at(target) += registers_.at(source));
  }

  void subtract(unsigned target, unsigned source) override {
    modulus_.reduce(registers_.at(target) -= registers_.at(source));
  }

  void multiply(unsigned target, unsigned source) override {
    modulus_.multiply(registers_.at(target), registers_.at(source));
  }

  // GMP keeps no transform from one product to the next.
  void keep_transformed(unsigned operand, unsigned source) override {
    operands_.at(operand) = registers_.at(source);
  }

  void multiply_by_transformed(unsigned target, unsigned operand) override {
    modulus_.multiply(registers_.at(target), operands_.at(operand));
  }

  void multiply_by_differences(unsigned target, unsigned minuend,
                               std::span<const unsigned> operands) override {
    for (const unsigned operand : operands)
      modulus_.multiply(registers_.at(target), operands_.at(minuend) - operands_.at(operand));
  }

  unsigned reserve_operands(unsigned most, u64 bytes) override {
    operands_.resize(operands_in(bytes, 8 * mpz_size(modulus_.value().get_mpz_t()), operands_.size(), most));
    return static_cast<unsigned>(operands_.size());
  }

  double take_roundoff() override { return 0; }
  Transform transform() const override { return {}; }

 private:
  MersenneModulus modulus_;
  std::vector<mpz_class> registers_;
  std::vector<mpz_class> operands_;
  mpz_class subtrahend_;
};

}  // namespace

std::unique_ptr<Squarer> GmpSquaringDevice::make_squarer(const SquarerRequest& request) {
  return std::make_unique<GmpSquarer>(request);
}

}  // namespace mersenne
