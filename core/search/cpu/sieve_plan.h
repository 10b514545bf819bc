// Chooses the wheel and the depth of the sieve from the length of a range. Neither changes what is found.
#pragma once

#include "core/search/cpu/instruction_set.h"
#include "core/search/pieces.h"

namespace mersenne::cpu {

SievePlan plan_sieve(const PoweringKernel& kernel, u64 exponent, u64 count);

}  // namespace mersenne::cpu
