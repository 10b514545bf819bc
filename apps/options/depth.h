// How far to search: --bits or --k.
#pragma once

#include "apps/arguments.h"
#include "core/search/pipeline/depth.h"

namespace mersenne {

OptionGroup depth_options(bool offers_auto = false);
Depth depth_from(const Arguments& arguments);

}  // namespace mersenne
