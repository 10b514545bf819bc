#include "core/search/pieces.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/errors.h"
#include "core/math/k_range.h"

namespace mersenne {
namespace {

// How many of the `count` candidates from k on go to the kernel of the first.
u64 count_for_kernel(const WorkUnit& unit, std::span<const KernelSpec> kernels, const KernelSpec& kernel,
                     u64 exponent, const UInt256& k, u64 count) {
  const unsigned last_bits = candidate_at(exponent, k + (count - 1)).bit_width();
  for (unsigned bits = candidate_at(exponent, k).bit_width(); bits < last_bits; ++bits) {
    if (&choose_kernel(unit, kernels, bits + 1) != &kernel)
      return (last_k_below(exponent, bits) - k + 1).low64();
  }
  return count;
}

}  // namespace

const KernelSpec& choose_kernel(const WorkUnit& unit, std::span<const KernelSpec> kernels, unsigned bits) {
  if (unit.kernel != nullptr && unit.kernel->reaches(bits)) return *unit.kernel;
  for (const KernelSpec& kernel : kernels) {
    if (kernel.family == unit.family && kernel.reaches(bits)) return kernel;
  }
  for (const KernelSpec& kernel : kernels) {
    if (kernel.reaches(bits)) return kernel;
  }
  throw Fault(fmt::format("no kernel of this engine takes candidates of {} bits", bits));
}

std::vector<Piece> cut_into_pieces(const WorkUnit& unit, std::span<const KernelSpec> kernels,
                                   const SievePlanner& plan_sieve) {
  std::vector<Piece> pieces;
  pieces.reserve(unit.spans.size());
  for (u32 index = 0; index < unit.spans.size(); ++index) {
    const Span& span = unit.spans[index];
    for (u64 offset = 0; offset < span.count; offset += pieces.back().count) {
      const UInt256 k = span.k_first + offset;
      const UInt256 q = candidate_at(span.exponent, k);
      const KernelSpec& kernel = choose_kernel(unit, kernels, q.bit_width());
      u64 count = count_for_kernel(unit, kernels, kernel, span.exponent, k, span.count - offset);
      SievePlan plan = plan_sieve(kernel, span.exponent, count);
      if (q <= plan.limit) {
        // A sieve prime would strike itself. Those candidates get a piece with a sieve that stops below them.
        count = std::min(count, (plan.limit - q.low64()) / (2 * span.exponent) + 1);
        plan = plan_sieve(kernel, span.exponent, count);
        plan.limit = std::min(plan.limit, static_cast<u32>(q.low64() - 1));
      }
      if (span.last_quarter) plan.wheel = std::max(plan.wheel, 12U);
      pieces.push_back({index, plan.wheel, offset, count, plan.limit, &kernel});
    }
  }
  return pieces;
}

}  // namespace mersenne
