#include "core/check/residues.h"

#include "core/base/big_integer.h"

namespace mersenne {
namespace {

UInt256 power_modulo(const UInt256& base, u64 exponent, const UInt256& q) {
  thread_local mpz_class power;  // keeps its memory from call to call
  mpz_t base_view;
  mpz_t exponent_view;
  mpz_t q_view;
  mpz_powm(power.get_mpz_t(), mpz_roinit_n(base_view, base.limbs().data(), 4),
           mpz_roinit_n(exponent_view, &exponent, 1), mpz_roinit_n(q_view, q.limbs().data(), 4));
  return to_uint256(power);
}

UInt256 subtract_modulo(const UInt256& a, const UInt256& b, const UInt256& q) {
  return a >= b ? a - b : a + (q - b);
}

}  // namespace

UInt256 power_of_two_modulo(u64 exponent, const UInt256& q) { return power_modulo(2, exponent, q); }

UInt256 exact_residue(ResidueForm form, u64 exponent, const UInt256& q) {
  if (form == ResidueForm::DoubledPower) return subtract_modulo(power_modulo(2, exponent + 1, q), 2, q);
  const UInt256 half = q / 2 + 1;
  return subtract_modulo(power_modulo(half, exponent, q), 1, q);
}

bool word_fits_residue(u32 word, const UInt256& residue, const UInt256& q) {
  if (residue == 0) return word == 0;
  const auto excess = static_cast<u32>(word - residue.low64());
  const auto step = static_cast<u32>(q.low64());
  return excess == 0 || excess == step || excess == -step || excess == -2 * step;
}

}  // namespace mersenne
