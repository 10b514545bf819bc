// Lucas-Lehmer's sequence, s -> s^2 - 2. Each step multiplies s^2 - 4 by the square s^2, so the Jacobi symbol
// of s^2 - 4 stays that of 12, which is -1. An error sets it at random, and it then stays as it is.
//
// With a shift, the squarer holds s 2^shift, and so works on other words than any other test of the exponent.
// The shift doubles at each step. States hold s itself.
#include <chrono>

#include "core/base/background.h"
#include "core/base/big_integer.h"
#include "core/math/small_modulus.h"
#include "core/primality/test_kind.h"
#include "core/squaring/modulus.h"

namespace mersenne {
namespace {

// Above this a symbol takes long enough to stall a GPU or delay a stop, so it gets a thread.
constexpr u64 kLargestInlineJacobi = 500'000;

bool passes_jacobi(u64 exponent, mpz_class residue) {
  if (residue == 0) return false;  // wiped memory; a true 0 comes only after the last checked iteration
  MersenneModulus modulus(exponent);
  modulus.square_and_subtract(residue, 4);
  // The symbol is 0 for good, with no error, if the sequence has met a factor of the modulus.
  return residue != 0 && mpz_jacobi(residue.get_mpz_t(), modulus.value().get_mpz_t()) != 1;
}

class JacobiSequence : public CheckedSequence {
 public:
  JacobiSequence(Squarer& squarer, RunState& state, u64 last)
      : squarer_(squarer), state_(state), last_(last) {
    if (state.latest.iteration > last) state.forget_latest();
    iteration_ = state.furthest().iteration;
    squarer.write(kResidue, rotated(state.furthest().residue, shift_at(state, iteration_)));
  }

  bool advance(u64 budget) override {
    if (outcome_.valid()) {
      const std::chrono::milliseconds patience(iteration_ == last_ ? 100 : 0);
      if (outcome_.wait_for(patience) != std::future_status::timeout) return finish_check();
    } else if (iteration_ == last_ || iteration_ - state_.trusted.iteration >= check_interval()) {
      return start_check();
    }
    const u64 count = std::min({budget, last_ - iteration_, check_interval()});
    std::vector<SquaringStep> steps(count);
    u64 shift = shift_at(state_, iteration_);
    for (SquaringStep& step : steps) {
      shift = 2 * shift % state_.exponent;
      step.subtracted_bit = (shift + 1) % state_.exponent;
    }
    squarer_.square(kResidue, count, [&](u64 index) { return steps[index]; });
    iteration_ += count;
    return true;
  }

  u64 iteration() const override { return iteration_; }
  bool awaits_last_check() const override { return iteration_ == last_; }

  void capture() override { state_.latest = {iteration_, read()}; }

 private:
  static constexpr unsigned kResidue = 0;

  mpz_class rotated(mpz_class value, u64 bits) const {
    if (bits % state_.exponent != 0) MersenneModulus(state_.exponent).reduce(value <<= gmp_bits(bits));
    return value;
  }

  mpz_class read() {
    return rotated(squarer_.read(kResidue), state_.exponent - shift_at(state_, iteration_));
  }

  // A symbol costs about 30 of the CPU's squarings; beside a fast GPU this keeps a core a tenth busy.
  u64 check_interval() const { return std::max<u64>(10'000, state_.exponent / 100); }

  bool start_check() {
    candidate_ = {iteration_, read()};
    // The verdict rests on this copy, and the symbol would miss half of all errors in it.
    if (iteration_ == last_ && candidate_.residue != read()) return false;
    auto check = [exponent = state_.exponent, residue = candidate_.residue] {
      return passes_jacobi(exponent, residue);
    };
    outcome_ = state_.exponent <= kLargestInlineJacobi ? std::async(std::launch::deferred, std::move(check))
                                                       : start_in_background(std::move(check));
    return true;
  }

  bool finish_check() {
    if (!outcome_.get()) return false;
    state_.trusted = std::move(candidate_);
    return true;
  }

  Squarer& squarer_;
  RunState& state_;
  u64 last_;
  u64 iteration_;
  Snapshot candidate_;
  std::future<bool> outcome_;
};

bool lucas_lehmer_looks_odd(u64 exponent, const mpz_class& residue) {
  mpz_class last = residue;
  MersenneModulus(exponent).square_and_subtract(last, 2);
  return last != 0 && to_uint256(last).low64() == 0;
}

Conclusion conclude_lucas_lehmer(const TestRequest& request, mpz_class residue,
                                 const std::stop_token& /*stop*/) {
  MersenneModulus(request.exponent).square_and_subtract(residue, 2);
  return {residue == 0 ? TestStatus::Prime : TestStatus::Composite, std::move(residue)};
}

}  // namespace

u64 shift_at(const RunState& state, u64 iteration) {
  if (state.parameters.empty()) return 0;
  return state.parameters.front() % state.exponent * small_power(2, iteration, state.exponent) %
         state.exponent;
}

const TestKind kLucasLehmer{
    .check_name = "Jacobi",
    .is_checked_exactly = true,
    .start = 4,
    .iterations = [](u64 exponent) { return exponent - 2; },
    .host_iterations = 1,  // so that a device's wiped memory cannot pass for a prime's 0
    .registers = 1,
    .make_sequence = [](Squarer& squarer, RunState& state, u64 last,
                        const Powering&) -> std::unique_ptr<CheckedSequence> {
      return std::make_unique<JacobiSequence>(squarer, state, last);
    },
    .looks_odd = lucas_lehmer_looks_odd,
    .conclude = conclude_lucas_lehmer,
};

}  // namespace mersenne
