// The residues that kernels compute, by GMP.
#pragma once

#include "core/base/uint256.h"
#include "kernels/search/kernel_spec.h"

namespace mersenne {

// The form's value in [0, q), for odd q > 1. It is 0 exactly when q divides 2^exponent - 1.
UInt256 exact_residue(ResidueForm form, u64 exponent, const UInt256& q);

// Whether a right kernel may give this word for the exact residue. See ResidueForm.
bool word_fits_residue(u32 word, const UInt256& residue, const UInt256& q);

// Recomputes a match, and gives whether it is a hit. Throws Fault if a right kernel could not have reported
// it.
bool confirm_match(const KernelSpec& kernel, u64 exponent, const UInt256& k, u32 word, unsigned match_bits);

// Whether a candidate with this residue word is a match. See WorkUnit::match_bits.
constexpr bool word_matches(u32 word, unsigned match_bits) {
  return (word & ((u64{1} << match_bits) - 1)) == 0;
}

}  // namespace mersenne
