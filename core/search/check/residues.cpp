#include "core/search/check/residues.h"

#include "core/math/modular_power.h"

namespace mersenne {
namespace {

UInt256 subtract_modulo(const UInt256& a, const UInt256& b, const UInt256& q) {
  return a >= b ? a - b : a + (q - b);
}

}  // namespace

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
