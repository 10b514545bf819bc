#pragma once

#include <chrono>

namespace mersenne {

// The shortest sleep that does leave the core to others. Waiting for a GPU takes many.
std::chrono::nanoseconds shortest_sleep();

}  // namespace mersenne
