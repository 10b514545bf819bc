#include "core/factoring/pm1/stage_2_sequence.h"

#include "core/jobs/gerbicz.h"

namespace mersenne {

Stage2Sequence::Stage2Sequence(Squarer& squarer, RunState& state, u64 last, const mpz_class& x,
                               u32 giant_step)
    : squarer_(squarer), state_(state), last_(last), iteration_(state.trusted.iteration) {
  state.forget_latest();
  squarer.write(kProduct, state.trusted.residue);
  squarer.write(kBase, x);
  squarer.keep_transformed(kBaseOperand, kBase);
  power_into(kPower, giant_step);
  squarer.copy(kBase, kPower);
  squarer.keep_transformed(kBaseOperand, kBase);
}

void Stage2Sequence::power_into(unsigned target, const mpz_class& exponent) {
  if (exponent == 0) return squarer_.write(target, 1);
  const u64 bits = mpz_sizeinbase(exponent.get_mpz_t(), 2) - 1;
  squarer_.copy(target, kBase);
  raise_by_operand(squarer_, target, kBaseOperand, exponent, bits, bits);
  work_ += 2 * bits;
}

bool Stage2Sequence::trust_product(bool is_last) {
  // Above this, M_p never has only factors that P-1 finds. So a product of 0 is wiped memory.
  constexpr u64 kLargestWhollySmoothExponent = 4000;
  mpz_class product = squarer_.read(kProduct);
  if (!squarer_.take_exact_check() || squarer_.take_roundoff() > kRoundoffLimit) return false;
  if (product == 0 && state_.exponent > kLargestWhollySmoothExponent) return false;
  if (is_last) iteration_ = last_;
  state_.trusted = {iteration_, std::move(product)};
  return true;
}

}  // namespace mersenne
