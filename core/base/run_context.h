// What a caller hands down with any work that may take long or have something to say.
#pragma once

#include "core/base/log.h"
#include "core/base/stop.h"

namespace mersenne {

// By default it never stops, and speaks to standard error.
struct RunContext {
  std::stop_token stop;
  Log log;
};

}  // namespace mersenne
