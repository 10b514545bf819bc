#include "core/tools/report/factor_yield.h"
#include <utility>

namespace mersenne {
namespace {

// Chance passes 4 deviations once in 30,000. With millions of factors, the rule's own error is the larger.
constexpr double kChanceDeviations = 4;
constexpr double kRuleError = 0.03;
// Some k are far likelier than others, which evens out only over many.
constexpr u64 kShortestComparedRange = 128;
// More factored exponents in a row than this are a range that was not searched, and explain nothing.
constexpr size_t kLongestUnreachedRun = 32;

double expected_in_level(double level) { return std::log(level / (level - 1)); }

// Moves a point within its level, so that equal lengths there expect equal numbers of factors.
double on_exposure_scale(double bits) {
  const double start = std::floor(bits);
  return start + std::log(bits / start) / expected_in_level(start + 1);
}

}  // namespace

double Yield::least_plausible() const {
  return expected - std::max(kChanceDeviations * deviation(), kRuleError * expected);
}

void FactorYield::add(const LedgerEntry& entry) {
  const u64 exponent = entry.exponent;
  if (last_k_to_root(exponent) != UInt256::max()) return;  // the rule fails where a search can pass the root
  const UInt256 smallest = entry.factor_ks.empty() ? UInt256::max() : entry.factor_ks.front();
  bool was_reached = false;
  for (const KRange& range : entry.searched.ranges()) {
    // A search stops just below a factor that it knows of, as from an import.
    const KRange watched{std::max<UInt256>(range.first, kFirstComparedK),
                         range.last + 1 >= smallest ? smallest : range.last};
    was_reached |= range.first <= smallest && watched.last == smallest;
    if (watched.empty() || range.size() < kShortestComparedRange) continue;
    const double from = bits_of(exponent, watched.first);
    const double to = bits_of(exponent, watched.last);
    exposure_.add(on_exposure_scale(from), on_exposure_scale(to));
    if (watched.last == smallest) {
      const unsigned level = level_of(exponent, smallest);
      ++found_[level];
      watched_.add(from, level);
    } else {
      watched_.add(from, to);
    }
  }
  if (!entry.factor_ks.empty() && !was_reached) {
    if (smallest >= kFirstComparedK && unreached_levels_.size() <= kLongestUnreachedRun)
      unreached_levels_.push_back(level_of(exponent, smallest));
  } else if (!entry.searched.empty()) {
    if (unreached_levels_.size() > kLongestUnreachedRun) unreached_levels_.clear();
    for (const unsigned level : std::exchange(unreached_levels_, {})) ++passed_over_[level];
  }
}

ByLevel<Yield> FactorYield::by_level() const {
  const ByLevel<double> watched = watched_.by_level();
  const ByLevel<double> exposure = exposure_.by_level();
  ByLevel<Yield> yields{};
  for (unsigned level = 2; level <= kCandidateBits; ++level) {
    yields[level] = {watched[level], exposure[level] * expected_in_level(level), found_[level],
                     passed_over_[level]};
  }
  return yields;
}

Yield FactorYield::total() const {
  Yield total;
  for (const Yield& yield : by_level()) {
    total.watched += yield.watched;
    total.expected += yield.expected;
    total.found += yield.found;
    // They can only make up for what their own level lacks.
    total.passed_over +=
        std::min(yield.passed_over,
                 static_cast<u64>(std::max(0.0, yield.expected - static_cast<double>(yield.found))));
  }
  return total;
}

}  // namespace mersenne
