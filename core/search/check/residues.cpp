#include "core/search/check/residues.h"

#include <fmt/format.h>

#include "core/base/errors.h"
#include "core/math/k_range.h"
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

bool confirm_match(const KernelSpec& kernel, u64 exponent, const UInt256& k, u32 word, unsigned match_bits) {
  const UInt256 q = candidate_at(exponent, k);
  // Nearly every word of 0 is a hit, and this is the cheaper way to confirm one.
  if (word == 0 && power_of_two_modulo(exponent, q) == 1) return true;
  if (word_matches(word, match_bits) && word_fits_residue(word, exact_residue(kernel.form, exponent, q), q))
    return false;
  throw Fault(fmt::format("kernel {} gave {} at p = {}, k = {}", kernel.name,
                          word == 0 ? "a false hit" : "a wrong residue", exponent, k.to_string()));
}

}  // namespace mersenne
