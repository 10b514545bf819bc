#include "core/squaring/gmp_squarer.h"

#include <array>

#include "core/squaring/modulus.h"

namespace mersenne {
namespace {

class GmpSquarer : public Squarer {
 public:
  explicit GmpSquarer(u64 exponent) : modulus_(exponent) {}

  void write(unsigned target, const mpz_class& value) override { registers_.at(target) = value; }
  mpz_class read(unsigned source) override { return registers_.at(source); }
  void copy(unsigned target, unsigned source) override { registers_.at(target) = registers_.at(source); }

  void square(unsigned target, u64 count, u32 subtrahend) override {
    mpz_class& value = registers_.at(target);
    for (u64 i = 0; i < count; ++i) modulus_.square_and_subtract(value, subtrahend);
  }
  void multiply(unsigned target, unsigned source) override {
    modulus_.multiply(registers_.at(target), registers_.at(source));
  }

  double take_roundoff() override { return 0; }
  u32 transform_length() const override { return 0; }

 private:
  MersenneModulus modulus_;
  std::array<mpz_class, kRegisters> registers_;
};

}  // namespace

std::unique_ptr<Squarer> GmpSquaringDevice::make_squarer(u64 exponent, u32 /*longer_than*/) {
  return std::make_unique<GmpSquarer>(exponent);
}

}  // namespace mersenne
