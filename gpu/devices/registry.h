// The back ends, in order of preference: a card that several of them reach is used through the first.
#pragma once

#include <span>

#include "gpu/runtime/backend.h"

namespace mersenne::gpu {

std::span<const Backend> backends();

}  // namespace mersenne::gpu
