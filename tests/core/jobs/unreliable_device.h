// A stand-in for a GPU: exact arithmetic, spoiled in whatever way a test asks for.
#pragma once

#include <functional>

#include "core/squaring/gmp_squarer.h"
#include "tests/core/squaring/exact_spectra.h"

namespace mersenne {

class UnreliableDevice : public SquaringDevice {
 public:
  struct Step {
    u64 number;  // counts this device's squarings, multiplications and reads, from 1
    u32 transform_length;
    mpz_class& result;
    double& roundoff;
    unsigned terms;
  };
  using Mishap = std::function<void(const Step&)>;

  explicit UnreliableDevice(Mishap mishap,
                            std::shared_ptr<SquaringDevice> sound = std::make_shared<GmpSquaringDevice>())
      : mishap_(std::move(mishap)), sound_(std::move(sound)) {}

  std::string name() const override { return "unreliable"; }
  std::unique_ptr<Squarer> make_squarer(const SquarerRequest& request) override {
    return std::make_unique<Spoiled>(*this, request);
  }
  unsigned most_terms(u64) const override { return terms; }
  u64 steps() const { return steps_; }
  bool has_made_spectra() const { return has_made_spectra_; }

  std::function<void()> after_slice;
  std::function<mpz_class(const mpz_class&)> as_written = std::identity();  // beyond the check too
  unsigned terms = 0;
  bool has_exact_check = true;

 private:
  class Spoiled : public Squarer {
   public:
    Spoiled(UnreliableDevice& device, const SquarerRequest& request)
        : device_(device),
          exact_(device.sound_->make_squarer(request)),
          exponent_(request.exponent),
          terms_(request.terms),
          checked_(request.checked && device.has_exact_check),
          length_(request.longer_than + 1000) {}

    void write(unsigned target, const mpz_class& value) override {
      exact_->write(target, device_.as_written(value));
    }
    // What goes wrong on the way to the host is beyond the squarer's check. A spectrum is not.
    mpz_class read(unsigned source) override { return spoiled(source, spectra_.has_value()); }
    void copy(unsigned target, unsigned source) override { exact_->copy(target, source); }
    void square(unsigned target, u64 count, const StepRule& rule) override {
      for (u64 i = 0; i < count; ++i) {
        exact_->square(target, 1, [&](u64) { return rule(i); });
        exact_->write(target, spoiled(target));
      }
    }
    void multiply(unsigned target, unsigned source) override {
      exact_->multiply(target, source);
      exact_->write(target, spoiled(target));
    }
    void add(unsigned target, unsigned source) override { exact_->add(target, source); }
    void subtract(unsigned target, unsigned source) override { exact_->subtract(target, source); }
    void keep_transformed(unsigned operand, unsigned source) override {
      exact_->keep_transformed(operand, source);
    }

    void multiply_by_transformed(unsigned target, unsigned operand) override {
      exact_->multiply_by_transformed(target, operand);
      exact_->write(target, spoiled(target));
    }

    void multiply_by_differences(unsigned target, unsigned minuend,
                                 std::span<const unsigned> operands) override {
      for (const unsigned& operand : operands) {
        exact_->multiply_by_differences(target, minuend, {&operand, 1});
        exact_->write(target, spoiled(target));
      }
    }
    unsigned reserve_operands(unsigned most, u64 bytes) override {
      return exact_->reserve_operands(most, bytes);
    }

    Spectra* reserve_spectra(unsigned count, u64 bytes) override {
      if (bytes == 0) return nullptr;
      device_.has_made_spectra_ = true;
      return &spectra_.emplace(*this, exponent_, count);
    }

    double take_roundoff() override {
      if (device_.after_slice) device_.after_slice();
      return std::exchange(roundoff_, 0);
    }

    bool take_exact_check() override { return std::exchange(passed_, true); }

    Transform transform() const override { return {length_, false, terms_}; }

   private:
    mpz_class spoiled(unsigned source, bool check_sees_it = true) {
      mpz_class value = exact_->read(source);
      device_.mishap_({++device_.steps_, length_, value, roundoff_, terms_});
      if (checked_ && check_sees_it && value != exact_->read(source)) passed_ = false;
      return value;
    }

    UnreliableDevice& device_;
    std::unique_ptr<Squarer> exact_;
    std::optional<ExactSpectra> spectra_;
    u64 exponent_;
    unsigned terms_;
    bool checked_;
    bool passed_ = true;
    u32 length_;
    double roundoff_ = 0;
  };

  Mishap mishap_;
  std::shared_ptr<SquaringDevice> sound_;
  u64 steps_ = 0;
  bool has_made_spectra_ = false;
};

}  // namespace mersenne
