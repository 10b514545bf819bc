// The probable-prime test to base 3: p squarings, under Gerbicz's check. A chain starts at the trusted
// residue x0 and runs for m blocks of L squarings, with x1 ... xm at their ends. For d = x0 * ... * x(m-1),
// right arithmetic gives
//
//   d * xm = x0 * d^(2^L),
//
// and an error anywhere breaks that. Each chain picks its own L, so the last ends on the last iteration.
#include <algorithm>
#include <cmath>

#include "core/base/big_integer.h"
#include "core/base/stop.h"
#include "core/prove/test_kind.h"
#include "core/squaring/modulus.h"

namespace mersenne {
namespace {

// A chain of n squarings costs about 3 sqrt(n) more. They start short, so that a bad device shows early.
constexpr u64 kFirstChain = 10'000;
constexpr u64 kLongestChain = 1'000'000;

// It saves L, and the product of the residues at the ends of the blocks before the latest point.
class GerbiczSequence : public CheckedSequence {
 public:
  GerbiczSequence(Squarer& squarer, ProofState& state, u64 last)
      : squarer_(squarer), state_(state), last_(last) {
    if (!resume_chain()) start_chain();
    iteration_ = state.furthest().iteration;
    squarer.write(kResidue, state.furthest().residue);
    if (state.has_latest()) squarer.write(kStart, state.trusted.residue);
  }

  bool advance(u64 budget) override {
    if (iteration_ < chain_end_) {
      extend_chain(budget);
    } else if (check_squarings_ < block_) {
      if (check_squarings_ == 0) squarer_.copy(kPower, kProduct);
      const u64 count = std::min(budget, block_ - check_squarings_);
      squarer_.square(kPower, count, plain_step);
      check_squarings_ += count;
    } else {
      return finish_check();
    }
    return true;
  }

  u64 iteration() const override { return iteration_; }

  void capture() override {
    if (iteration_ == state_.trusted.iteration) return;
    // If either read throws, the state stays whole for the next device.
    mpz_class residue = squarer_.read(kResidue);
    state_.check_residues = {squarer_.read(kProduct)};
    state_.latest = {iteration_, std::move(residue)};
    state_.check_parameter = static_cast<u32>(block_);
  }

 private:
  enum Register : unsigned { kResidue, kProduct, kPower, kStart };

  void start_chain() {
    state_.forget_latest();
    const u64 length = std::min(chain_length_, last_ - state_.trusted.iteration);
    block_ = static_cast<u64>(std::sqrt(static_cast<double>(length)));
    chain_end_ = state_.trusted.iteration + length / block_ * block_;
  }

  // False if there is no saved chain, or if it cannot end by the last iteration.
  bool resume_chain() {
    if (!state_.has_latest()) return false;
    block_ = state_.check_parameter;
    const u64 start = state_.trusted.iteration;
    const u64 blocks_begun = (state_.latest.iteration - start + block_ - 1) / block_;
    const u64 blocks = std::min(std::max(block_, blocks_begun), (last_ - start) / block_);
    if (blocks < blocks_begun) return false;
    chain_end_ = start + blocks * block_;
    chain_length_ = std::max(kFirstChain, blocks * block_);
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
      const u64 count = std::min(stop - iteration_, block_ - done % block_);
      squarer_.square(kResidue, count, plain_step);
      iteration_ += count;
    }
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
    chain_length_ = std::min(10 * chain_length_, kLongestChain);
    if (iteration_ < last_) start_chain();
    return true;
  }

  Squarer& squarer_;
  ProofState& state_;
  u64 last_;
  u64 iteration_ = 0;
  u64 chain_length_ = kFirstChain;
  u64 chain_end_ = 0;
  u64 block_ = 1;
  u64 check_squarings_ = 0;
};

// The modulus is prime to 3, so adding it at most 8 times makes the number a multiple of 9.
void divide_by_nine(mpz_class& number, const MersenneModulus& modulus) {
  while (!mpz_divisible_ui_p(number.get_mpz_t(), 9)) number += modulus.value();
  number /= 9;
}

// With M = F * C and C prime, 3^(M - 1) = 3^(F - 1) modulo C. That holds just when F times their difference
// is a multiple of M, so C itself is never needed. With no known factor, it says that the residue is 1.
bool cofactor_passes(const mpz_class& residue, const mpz_class& factor, MersenneModulus& modulus,
                     const std::stop_token& stop) {
  const mpz_class exponent = factor - 1;
  mpz_class power = 1;
  for (size_t bit = mpz_sizeinbase(exponent.get_mpz_t(), 2); bit-- > 0;) {
    if (power != 1) throw_if_stopped(stop);
    modulus.multiply(power, power);
    if (mpz_tstbit(exponent.get_mpz_t(), gmp_bits(bit))) modulus.multiply(power, 3);
  }
  power -= residue;
  modulus.multiply(power, factor);
  return power == 0;
}

bool prp_looks_odd(u64 exponent, const mpz_class& residue) {
  mpz_class last = residue;
  divide_by_nine(last, MersenneModulus(exponent));
  return last != 1 && to_uint256(last).low64() <= 1;
}

Conclusion conclude_prp(const ProofRequest& request, mpz_class residue, const std::stop_token& stop) {
  MersenneModulus modulus(request.exponent);
  divide_by_nine(residue, modulus);  // from 3^(M + 1) to 3^(M - 1)
  const bool passes = cofactor_passes(residue, product_of_known_factors(request), modulus, stop);
  return {passes ? ProofStatus::ProbablePrime : ProofStatus::Composite, std::move(residue)};
}

}  // namespace

const TestKind kPrp{
    .method = ProofMethod::Prp,
    .checkpoint_code = 1,
    .check_name = "Gerbicz",
    .start = 3,
    .iterations = [](u64 exponent) { return exponent; },
    .host_iterations = 0,
    .registers = 4,
    .check_residues = 1,
    .make_sequence = make_checked_sequence<GerbiczSequence>,
    .looks_odd = prp_looks_odd,
    .conclude = conclude_prp,
};

}  // namespace mersenne
