// How fast a squarer is, by a short measurement.
#pragma once

#include "core/squaring/squarer.h"

namespace mersenne {

// Seconds for one squaring of register 0, which it overwrites. It is the best of several runs, since a busy
// display or another program can only make a run slower.
double measure_squaring(Squarer& squarer, u64 exponent);

}  // namespace mersenne
