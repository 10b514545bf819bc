// The CSV that `order` and `cycles` print.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/math/number_engine.h"

namespace mersenne {

inline constexpr std::string_view kCycleHeader = "divisor,cycle\n";

std::string cycle_rows(std::span<const DivisorCycle> cycles);

}  // namespace mersenne
