// Stage 2 by the products of pairing.h. Its check recomputes the giant step from its exponent, and a product
// over the whole table, which must stay what it was when the table's last entry was found right.
#pragma once

#include <memory>

#include "core/factoring/pm1/stage_2_sequence.h"

namespace mersenne {

// Throws Fault if not even the least table fits.
std::unique_ptr<CheckedSequence> make_paired_stage_2(Squarer& squarer, RunState& state, u64 last,
                                                     const mpz_class& x, u64 memory_bytes);

}  // namespace mersenne
