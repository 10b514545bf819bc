#include "core/search/pipeline/divisors_by_cycle.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "core/base/errors.h"
#include "core/base/stop.h"
#include "core/math/cycle_stream.h"
#include "core/math/factors.h"

namespace mersenne {
namespace {

constexpr auto kByCycle = [](const DivisorCycle& a, const DivisorCycle& b) {
  return std::tie(a.cycle, a.divisor) < std::tie(b.cycle, b.divisor);
};

}  // namespace

DivisorsByCycle::DivisorsByCycle(NumberEngine& engine, u64 limit, const std::stop_token& stop,
                                 const std::function<void(u64)>& found)
    : limit_(limit) {
  stream_mersenne_divisors(engine, limit, [&](std::span<const DivisorCycle> block, u64) {
    throw_if_stopped(stop);
    divisors_.insert(divisors_.end(), block.begin(), block.end());
    found(divisors_.size());
  });
  std::sort(divisors_.begin(), divisors_.end(), kByCycle);
}

KRange DivisorsByCycle::reach(u64 exponent, const KRange& range) const {
  return {range.first, std::min<UInt256>(range.last, (limit_ - 1) / (2 * exponent))};
}

std::vector<UInt256> DivisorsByCycle::factors_in(u64 exponent, const KRange& range) const {
  std::vector<UInt256> ks;
  auto entry = std::lower_bound(divisors_.begin(), divisors_.end(), DivisorCycle{0, exponent}, kByCycle);
  for (; entry != divisors_.end() && entry->cycle == exponent; ++entry) {
    const u64 k = (entry->divisor - 1) / (2 * exponent);
    if (!range.contains(k)) continue;
    const DivisorKind kind = classify_divisor(exponent, entry->divisor);
    if (kind == DivisorKind::Factor) {
      ks.emplace_back(k);
    } else if (kind != DivisorKind::Itself) {
      throw Fault(fmt::format("the cycle stage gave {} for exponent {}, but it {}", entry->divisor, exponent,
                              describe(kind)));
    }
  }
  return ks;
}

}  // namespace mersenne
