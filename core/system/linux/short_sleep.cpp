#include "core/system/short_sleep.h"

namespace mersenne {

std::chrono::nanoseconds shortest_sleep() { return std::chrono::microseconds(20); }

}  // namespace mersenne
