// Counts a piece's positions in closed form, by inclusion and exclusion over the wheel's primes. Engines
// count by walking classes and segments, so the two agree only if every segment ran.
#pragma once

#include "core/search/work_unit.h"

namespace mersenne {

// One of the wheels that Piece lists, and prime to the exponent.
bool is_valid_wheel(u32 wheel, u64 exponent);

// `tested` is left 0. The wheel must be valid.
Tally expected_tally(const Span& span, const Piece& piece);

}  // namespace mersenne
