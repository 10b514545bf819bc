#include "core/jobs/gerbicz.h"

#include <algorithm>
#include <cmath>

#include "core/base/big_integer.h"

namespace mersenne {
namespace {

// A product breaks a run of squarings, and so costs about two and a half. A chain of n squarings then costs
// 3.2 sqrt(n) more, at best. A long test starts with a short chain, so that a bad device shows early.
constexpr double kProductCost = 2.5;
constexpr u64 kEarlyChain = 1'000;
constexpr u64 kLongestChain = 1'000'000;
constexpr u64 kSmallestExponentCheckedEarly = 100'000;

bool has_bit(const mpz_class& number, u64 bit) { return mpz_tstbit(number.get_mpz_t(), gmp_bits(bit)) != 0; }

// It saves L, and the product of the residues at the ends of the blocks before the latest point.
class GerbiczSequence : public CheckedSequence {
 public:
  GerbiczSequence(Squarer& squarer, RunState& state, u64 last, const Powering& powering)
      : squarer_(squarer), state_(state), last_(last), powering_(powering) {
    if (powering.base != 3) {
      squarer.reserve_operands(1, ~u64{0});
      squarer.write(kPower, powering.base);
      squarer.keep_transformed(0, kPower);
    }
    if (!resume_chain()) start_chain();
    iteration_ = state.furthest().iteration;
    squarer.write(kResidue, state.furthest().residue);
    if (state.has_latest()) squarer.write(kStart, state.trusted.residue);
  }

  bool advance(u64 budget) override {
    if (iteration_ < chain_end_) {
      extend_chain(budget);
    } else if (check_squarings_ < block_) {
      if (check_squarings_ == 0) start_check();
      const u64 count = std::min(budget, block_ - check_squarings_);
      raise(kPower, sum_of_blocks_, block_ - check_squarings_, count);
      check_squarings_ += count;
    } else {
      return finish_check();
    }
    return true;
  }

  u64 iteration() const override { return iteration_; }

  bool capture() override {
    if (iteration_ == state_.trusted.iteration) return true;
    // If either read throws, the state stays whole for the next device.
    mpz_class residue = squarer_.read(kResidue);
    state_.check_residues = {squarer_.read(kProduct)};
    state_.latest = {iteration_, std::move(residue)};
    state_.check_parameter = static_cast<u32>(block_);
    return true;
  }

 private:
  enum Register : unsigned { kResidue, kProduct, kPower, kStart };

  void start_chain() {
    state_.forget_latest();
    const u64 length = std::min(chain_length_, last_ - state_.trusted.iteration);
    // What is left over at the end needs a check of its own, so a near divisor is better.
    const auto best = static_cast<u64>(std::ceil(std::sqrt(static_cast<double>(length) / kProductCost)));
    u64 blocks = best;
    for (u64 count = best - best / 3; count <= best + best / 2; ++count) {
      if (length % count < length % blocks) blocks = count;
    }
    block_ = length / blocks;
    chain_end_ = state_.trusted.iteration + blocks * block_;
  }

  // False if there is no saved chain, or if it cannot end by the last iteration.
  bool resume_chain() {
    if (!state_.has_latest()) return false;
    block_ = state_.check_parameter;
    const u64 start = state_.trusted.iteration;
    const u64 blocks_begun = (state_.latest.iteration - start + block_ - 1) / block_;
    const u64 blocks =
        std::min(std::max(static_cast<u64>(static_cast<double>(block_) / kProductCost), blocks_begun),
                 (last_ - start) / block_);
    if (blocks < blocks_begun) return false;
    chain_end_ = start + blocks * block_;
    chain_length_ = std::max(chain_length_, blocks * block_);
    squarer_.write(kProduct, state_.check_residues.front());
    return true;
  }

  void extend_chain(u64 budget) {
    const u64 stop = std::min(chain_end_, iteration_ + budget);
    while (iteration_ < stop) {
      const u64 done = iteration_ - state_.trusted.iteration;
      if (done == 0) {
        squarer_.copy(kProduct, kResidue);
        squarer_.copy(kStart, kResidue);
      } else if (done % block_ == 0) {
        squarer_.multiply(kProduct, kResidue);
      }
      const u64 waypoint =
          powering_.waypoints != nullptr ? powering_.waypoints->next_after(iteration_) : ~u64{0};
      const u64 count = std::min(std::min(stop, waypoint) - iteration_, block_ - done % block_);
      raise(kResidue, powering_.bits, last_ - iteration_, count);
      iteration_ += count;
      if (iteration_ == waypoint) powering_.waypoints->keep(iteration_, squarer_.read(kResidue));
    }
  }

  void raise(unsigned target, const mpz_class& bits, u64 end, u64 count) {
    if (powering_.base != 3) return raise_by_operand(squarer_, target, 0, bits, end, count);
    squarer_.square(target, count,
                    [&](u64 index) { return SquaringStep{has_bit(bits, end - 1 - index) ? 3U : 1U}; });
  }

  // The sum has a few more bits than a block. They come first, and then d joins in.
  void start_check() {
    sum_of_blocks_ = 0;
    for (u64 start = state_.trusted.iteration; start < chain_end_ && powering_.bits != 0; start += block_) {
      mpz_class bits;
      for (u64 bit = 0; bit < block_; ++bit) {
        if (has_bit(powering_.bits, last_ - start - block_ + bit))
          mpz_setbit(bits.get_mpz_t(), gmp_bits(bit));
      }
      sum_of_blocks_ += bits;
    }
    const u64 length = mpz_sizeinbase(sum_of_blocks_.get_mpz_t(), 2);
    if (length <= block_) return squarer_.copy(kPower, kProduct);
    squarer_.write(kPower, 1);
    raise(kPower, sum_of_blocks_, length, length - block_);
    squarer_.multiply(kPower, kProduct);
  }

  bool finish_check() {
    // Through the host and back, so that the check vouches for the very copy that will be trusted.
    mpz_class residue = squarer_.read(kResidue);
    squarer_.write(kResidue, residue);
    squarer_.multiply(kProduct, kResidue);
    squarer_.multiply(kPower, kStart);
    squarer_.subtract(kPower, kProduct);
    // Wiped memory would pass as 0 = 0, and no power of 3 is 0.
    if (!squarer_.is_zero(kPower) || squarer_.is_zero(kProduct)) return false;

    state_.trusted = {iteration_, std::move(residue)};
    check_squarings_ = 0;
    chain_length_ = std::min(100 * chain_length_, kLongestChain);
    if (iteration_ < last_) start_chain();
    return true;
  }

  Squarer& squarer_;
  RunState& state_;
  u64 last_;
  const Powering& powering_;
  mpz_class sum_of_blocks_;
  u64 iteration_ = 0;
  u64 chain_length_ = state_.exponent < kSmallestExponentCheckedEarly ? kLongestChain : kEarlyChain;
  u64 chain_end_ = 0;
  u64 block_ = 1;
  u64 check_squarings_ = 0;
};

}  // namespace

std::unique_ptr<CheckedSequence> make_gerbicz_sequence(Squarer& squarer, RunState& state, u64 last,
                                                       const Powering& powering) {
  return std::make_unique<GerbiczSequence>(squarer, state, last, powering);
}

void raise_by_operand(Squarer& squarer, unsigned target, unsigned operand, const mpz_class& bits, u64 end,
                      u64 count) {
  u64 squarings = 0;
  for (u64 bit = end; bit-- > end - count;) {
    ++squarings;
    if (!has_bit(bits, bit)) continue;
    squarer.square(target, std::exchange(squarings, 0), plain_step);
    squarer.multiply_by_transformed(target, operand);
  }
  squarer.square(target, squarings, plain_step);
}

}  // namespace mersenne
