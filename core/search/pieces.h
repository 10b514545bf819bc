// Cuts a unit's spans where the kernel changes, and where a candidate could be a sieve prime.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/search/work_unit.h"

namespace mersenne {

struct SievePlan {
  u32 wheel = 4;
  u32 limit = 0;
};

// An engine's choice of wheel and sieve depth for this many k.
using SievePlanner = std::function<SievePlan(const KernelSpec& kernel, u64 exponent, u64 count)>;

// For candidates of this length. Both functions throw Fault if no kernel reaches some candidate.
const KernelSpec& choose_kernel(const WorkUnit& unit, std::span<const KernelSpec> kernels, unsigned bits);

std::vector<Piece> cut_into_pieces(const WorkUnit& unit, std::span<const KernelSpec> kernels,
                                   const SievePlanner& plan_sieve);

}  // namespace mersenne
