// Stage 2 of P-1. Its residue is the product so far, and its iteration the bound up to which that covers
// every prime.
//
// No identity vouches for the product itself. The check recomputes the giant step from its exponent, and a
// product over the whole table, which must stay what it was when the table's last entry was found right.
#pragma once

#include <memory>

#include "core/prove/checked_sequence.h"
#include "core/prove/proof_state.h"
#include "core/squaring/squarer.h"

namespace mersenne {

inline constexpr unsigned kStage2Registers = 6;

// `x` is stage 1's result. It keeps its arguments. Throws Fault if not even the least table fits.
std::unique_ptr<CheckedSequence> make_stage_2(Squarer& squarer, ProofState& state, u64 last,
                                              const mpz_class& x, u64 memory_bytes);

}  // namespace mersenne
