#include "core/prove/pm1/stage_2.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/base/big_integer.h"
#include "core/prove/gerbicz.h"
#include "core/prove/pm1/pairing.h"

namespace mersenne {
namespace {

// Above this, M_p never has only factors that P-1 finds. So a product of 0 is wiped memory.
constexpr u64 kLargestWhollySmoothExponent = 4000;

// The squares of n, n + step, ... come as exponents by two products each: power *= rise, and rise *= y^(2
// step^2).
class Stage2 : public CheckedSequence {
 public:
  Stage2(Squarer& squarer, ProofState& state, u64 last, const mpz_class& x, u64 memory_bytes)
      : squarer_(squarer), state_(state), last_(last) {
    state.forget_latest();
    iteration_ = state.trusted.iteration;
    const auto wanted = static_cast<unsigned>(best_shape(iteration_, last, ~0U).table().size());
    squarer.reserve_operands(kTable + 1, ~u64{0});
    const unsigned operands = squarer.reserve_operands(kTable + wanted, memory_bytes);
    if (operands <= kTable) throw Fault("its memory holds no table for stage 2");
    shape_ = best_shape(iteration_, last, operands - kTable);
    table_ = shape_.table();
    pairing_.emplace(shape_, iteration_, last);

    squarer.write(kProduct, state.trusted.residue);
    // y is x^D, which covers the primes of D too.
    squarer.write(kBase, x);
    squarer.keep_transformed(kBaseOperand, kBase);
    power_into(kPower, shape_.giant_step);
    squarer.copy(kBase, kPower);
    squarer.keep_transformed(kBaseOperand, kBase);
    start_squares(1, 2);
  }

  bool advance(u64 budget) override {
    const u64 end = work_ + budget;
    while (work_ < end && !state_is_finished()) {
      if (entries_made_ < table_.size()) {
        if (!extend_table()) return false;
      } else if (!pending_.empty()) {
        multiply_pending(end - work_);
      } else if (phase_ != Phase::Stepping) {
        if (!end_fingerprint()) return false;
      } else if (pairing_->at_end() || work_ - work_at_check_ > kCheckInterval * (table_.size() + 100)) {
        start_fingerprint(Phase::Checking);
      } else {
        take_giant_step();
      }
    }
    return true;
  }

  u64 iteration() const override { return iteration_; }
  u64 work_done() const override { return work_; }

  // A check vouches for the table and the giant step, which a resumed run makes anew. So it could not see an
  // error before a save, and only what has passed one is saved.
  void capture() override {}

 private:
  enum Register : unsigned { kProduct, kBase, kPower, kRise, kScratch, kFingerprint };
  enum Operand : unsigned { kBaseOperand, kRiseOperand, kGiantOperand, kTable };
  enum class Phase { FirstFingerprint, Stepping, Checking };
  static constexpr u64 kCheckInterval = 150;  // times the cost of a check

  bool state_is_finished() const { return state_.trusted.iteration == last_; }

  void power_into(unsigned target, const mpz_class& exponent) {
    const u64 bits = mpz_sizeinbase(exponent.get_mpz_t(), 2) - 1;
    squarer_.copy(target, kBase);
    raise_by_operand(squarer_, target, kBaseOperand, exponent, bits, bits);
  }

  void start_squares(u64 first, u64 step) {
    n_ = first;
    step_ = step;
    power_into(kPower, to_mpz(first) * to_mpz(first));
    power_into(kRise, to_mpz(2 * first + step) * to_mpz(step));
    power_into(kScratch, to_mpz(2 * step * step));
    squarer_.keep_transformed(kRiseOperand, kScratch);
  }

  void next_square() {
    squarer_.multiply(kPower, kRise);
    squarer_.multiply_by_transformed(kRise, kRiseOperand);
    n_ += step_;
    work_ += 4;
  }

  bool square_is_right() {
    power_into(kScratch, to_mpz(n_) * to_mpz(n_));
    squarer_.subtract(kScratch, kPower);
    return squarer_.is_zero(kScratch) && !squarer_.is_zero(kBase);
  }

  // The later checks only compare such products with each other. At the start, kScratch holds the rise's
  // factor.
  bool differences_are_right() {
    squarer_.copy(kFingerprint, kRise);
    squarer_.multiply_by_differences(kFingerprint, kRiseOperand, std::array<unsigned, 1>{kBaseOperand});
    squarer_.subtract(kScratch, kBase);
    squarer_.multiply(kScratch, kRise);
    squarer_.subtract(kScratch, kFingerprint);
    return squarer_.is_zero(kScratch);
  }

  bool extend_table() {
    if (n_ == 1 && !differences_are_right()) return false;
    const bool is_entry = n_ == table_[entries_made_];
    if (is_entry) squarer_.keep_transformed(kTable + static_cast<unsigned>(entries_made_++), kPower);
    next_square();
    if (!is_entry || entries_made_ % (table_.size() / shape_.blocks) != 0) return true;
    if (!square_is_right()) return false;
    if (entries_made_ < table_.size()) {
      start_squares(table_[entries_made_], 2);
      return true;
    }
    start_squares(pairing_->centre(), shape_.giant_step);
    start_fingerprint(Phase::FirstFingerprint);
    return true;
  }

  void start_fingerprint(Phase phase) {
    phase_ = phase;
    squarer_.copy(kScratch, kBase);
    pending_.resize(table_.size());
    std::iota(pending_.begin(), pending_.end(), unsigned{kTable});
  }

  bool end_fingerprint() {
    work_at_check_ = work_;
    if (std::exchange(phase_, Phase::Stepping) == Phase::FirstFingerprint) {
      squarer_.copy(kFingerprint, kScratch);
      return true;
    }
    squarer_.subtract(kScratch, kFingerprint);
    if (!squarer_.is_zero(kScratch) || !square_is_right()) return false;
    mpz_class product = squarer_.read(kProduct);
    if (squarer_.take_roundoff() > kRoundoffLimit) return false;
    if (product == 0 && state_.exponent > kLargestWhollySmoothExponent) return false;
    if (pairing_->at_end()) iteration_ = last_;
    state_.trusted = {iteration_, std::move(product)};
    return true;
  }

  void take_giant_step() {
    iteration_ = std::clamp(pairing_->covered(), iteration_, last_ - 1);
    for (const u32 j : pairing_->take_step())
      pending_.push_back(kTable +
                         static_cast<unsigned>(std::ranges::lower_bound(table_, j) - table_.begin()));
    if (!pending_.empty()) squarer_.keep_transformed(kGiantOperand, kPower);
    next_square();
  }

  void multiply_pending(u64 budget) {
    const size_t count = std::min<u64>(budget, pending_.size());
    const bool stepping = phase_ == Phase::Stepping;
    squarer_.multiply_by_differences(stepping ? kProduct : kScratch, stepping ? kGiantOperand : kRiseOperand,
                                     std::span(pending_).last(count));
    pending_.resize(pending_.size() - count);
    work_ += count;
  }

  Squarer& squarer_;
  ProofState& state_;
  const u64 last_;
  u64 iteration_ = 0;
  Stage2Shape shape_;
  std::vector<u32> table_;
  std::optional<Pairing> pairing_;
  size_t entries_made_ = 0;
  u64 n_ = 0;  // kPower holds y^(n^2)
  u64 step_ = 0;
  Phase phase_ = Phase::FirstFingerprint;
  std::vector<unsigned> pending_;
  u64 work_ = 0;
  u64 work_at_check_ = 0;
};

}  // namespace

std::unique_ptr<CheckedSequence> make_stage_2(Squarer& squarer, ProofState& state, u64 last,
                                              const mpz_class& x, u64 memory_bytes) {
  return std::make_unique<Stage2>(squarer, state, last, x, memory_bytes);
}

}  // namespace mersenne
