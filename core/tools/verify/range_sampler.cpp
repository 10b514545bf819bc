#include "core/tools/verify/range_sampler.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <tuple>

#include "core/base/errors.h"
#include "core/base/stop.h"
#include "core/search/check/gmp_engine.h"
#include "core/search/check/result_check.h"

namespace mersenne {
namespace {

constexpr u64 kLeastWindow = 1000;
constexpr u64 kMostKeptRanges = 1 << 19;  // about 60 MB
constexpr u64 kSliceK = 1 << 21;          // a tenth of a second, so that a stop is prompt

// A k of the range whose logarithm is uniform, as that of a factor's k is.
UInt256 random_k_in(const KRange& range, std::mt19937_64& random) {
  const double log_k = std::uniform_real_distribution(std::log2(range.first.to_double()),
                                                      std::log2(range.last.to_double()))(random);
  const auto shift = static_cast<unsigned>(std::max(0.0, log_k - 62));
  const UInt256 k = UInt256::power_of_two(shift) * static_cast<u64>(std::exp2(log_k - shift));
  return std::clamp(k, range.first, range.last);
}

std::vector<Span> windows_in(const RangeClaim& claim, u64 k_count, std::mt19937_64& random) {
  const auto& [first, last] = claim.range;
  if (claim.range.size() <= k_count) return {{claim.exponent, first, k_count}};
  const u64 head = k_count / 2;
  const u64 rest = k_count - head;
  return {{claim.exponent, first, head},
          {claim.exponent, random_k_in({first + head, last - (rest - 1)}, random), rest}};
}

std::vector<UInt256> factor_ks_in(const Span& span) {
  const WorkUnit unit{.spans = {span}};
  const CheckedUnit verdict = check_result(unit, GmpEngine().search(unit));
  if (!verdict.passed()) throw Fault("the search by GMP failed its own check: " + verdict.failure);
  std::vector<UInt256> ks;
  ks.reserve(verdict.factors.size());
  for (const SpanFactor& factor : verdict.factors) ks.push_back(span.k_first + factor.offset);
  return ks;
}

}  // namespace

RangeSampler::RangeSampler(u64 k_budget, u64 seed)
    : k_budget_(k_budget),
      capacity_(k_budget == 0 ? 0 : std::clamp<u64>(k_budget / kLeastWindow, 1, kMostKeptRanges)),
      random_(seed) {}

void RangeSampler::offer(const RangeClaim& claim) {
  if (claim.range.empty()) return;
  if (++offered_ <= capacity_) return kept_.push_back(claim);
  const u64 place = random_() % offered_;
  if (place < capacity_) kept_[place] = claim;
}

SampleOutcome RangeSampler::search(const std::stop_token& stop) {
  // Short ranges come first, and leave what they do not need to the longer ones.
  std::ranges::stable_sort(kept_, {}, [](const RangeClaim& claim) { return claim.range.size(); });
  SampleOutcome outcome{.ranges = kept_.size()};
  std::vector<std::pair<const RangeClaim*, Span>> windows;
  for (size_t i = 0; i < kept_.size(); ++i) {
    const u64 share = (k_budget_ - outcome.k_searched) / (kept_.size() - i);
    const u64 k_count = std::min<UInt256>(share, kept_[i].range.size()).low64();
    outcome.k_searched += k_count;
    for (const Span& span : windows_in(kept_[i], k_count, random_)) windows.emplace_back(&kept_[i], span);
  }

  std::mutex mutex;
  tbb::parallel_for(size_t{0}, windows.size(), [&](size_t index) {
    const RangeClaim& claim = *windows[index].first;
    const Span& window = windows[index].second;
    tbb::parallel_for(u64{0}, window.count, kSliceK, [&](u64 offset) {
      throw_if_stopped(stop);
      const Span slice{claim.exponent, window.k_first + offset, std::min(kSliceK, window.count - offset)};
      for (const UInt256& k : factor_ks_in(slice)) {
        if (std::ranges::binary_search(claim.listed_ks, k)) continue;
        const std::lock_guard lock(mutex);
        outcome.missed.push_back({claim.line, claim.exponent, k});
      }
    });
  });

  std::vector<MissedFactor>& missed = outcome.missed;
  std::ranges::sort(missed, {}, [](const MissedFactor& m) { return std::tuple(m.line, m.exponent, m.k); });
  const auto repeats =
      std::ranges::unique(missed, {}, [](const MissedFactor& m) { return std::pair(m.line, m.exponent); });
  missed.erase(repeats.begin(), repeats.end());
  return outcome;
}

}  // namespace mersenne
