// Known answers for a squarer, before it gets work. They show a miscompiled kernel at once, and a fault that
// its own check shares, such as a wrong place for the subtracted bit.
#pragma once

#include "core/squaring/squarer.h"

namespace mersenne {

inline constexpr unsigned kTrialRegisters = 3;

// Takes the host linear time, whatever the exponent. Overwrites the registers and takes both checks.
bool gives_known_answers(Squarer& squarer, const SquarerRequest& request);

}  // namespace mersenne
