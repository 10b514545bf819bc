#include "core/system/short_sleep.h"

#include <windows.h>
// This needs the one above.
#include <timeapi.h>

namespace mersenne {

std::chrono::nanoseconds shortest_sleep() {
  [[maybe_unused]] static const auto asked = timeBeginPeriod(1);  // or else each lasts 16 ms
  return std::chrono::milliseconds(1);
}

}  // namespace mersenne
