// Known answers for a squarer, before it gets work. The Jacobi check alone would let a miscompiled kernel
// through every other time, and a prime would then be recorded as composite.
#pragma once

#include "core/squaring/squarer.h"

namespace mersenne {

inline constexpr unsigned kTrialRegisters = 3;

// Takes the host linear time, whatever the exponent. Overwrites the registers and takes the round-off.
bool gives_known_answers(Squarer& squarer, const SquarerRequest& request);

}  // namespace mersenne
