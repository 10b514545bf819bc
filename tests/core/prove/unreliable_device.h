// A stand-in for a GPU: exact arithmetic, spoiled in whatever way a test asks for.
#pragma once

#include <functional>

#include "core/squaring/gmp_squarer.h"

namespace mersenne {

class UnreliableDevice : public SquaringDevice {
 public:
  struct Step {
    u64 number;  // counts this device's squarings, multiplications and reads, from 1
    u32 transform_length;
    mpz_class& result;
    double& roundoff;
  };
  using Mishap = std::function<void(const Step&)>;

  explicit UnreliableDevice(Mishap mishap) : mishap_(std::move(mishap)) {}

  std::string name() const override { return "unreliable"; }
  std::unique_ptr<Squarer> make_squarer(u64 exponent, u32 longer_than) override {
    return std::make_unique<Spoiled>(*this, exponent, longer_than + 1000);
  }
  u64 steps() const { return steps_; }

 private:
  class Spoiled : public Squarer {
   public:
    Spoiled(UnreliableDevice& device, u64 exponent, u32 length)
        : device_(device), exact_(GmpSquaringDevice().make_squarer(exponent, 0)), length_(length) {}

    void write(unsigned target, const mpz_class& value) override { exact_->write(target, value); }
    mpz_class read(unsigned source) override { return spoiled(source); }
    void copy(unsigned target, unsigned source) override { exact_->copy(target, source); }
    void square(unsigned target, u64 count, u32 subtrahend) override {
      for (u64 i = 0; i < count; ++i) {
        exact_->square(target, 1, subtrahend);
        exact_->write(target, spoiled(target));
      }
    }
    void multiply(unsigned target, unsigned source) override {
      exact_->multiply(target, source);
      exact_->write(target, spoiled(target));
    }
    double take_roundoff() override { return std::exchange(roundoff_, 0); }
    u32 transform_length() const override { return length_; }

   private:
    mpz_class spoiled(unsigned source) {
      mpz_class value = exact_->read(source);
      device_.mishap_({++device_.steps_, length_, value, roundoff_});
      return value;
    }

    UnreliableDevice& device_;
    std::unique_ptr<Squarer> exact_;
    u32 length_;
    double roundoff_ = 0;
  };

  Mishap mishap_;
  u64 steps_ = 0;
};

}  // namespace mersenne
