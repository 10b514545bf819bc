#include "core/ledger/k_range_set.h"

#include <algorithm>

namespace mersenne {
namespace {

template <typename Ranges>
auto first_reaching(Ranges& ranges, const UInt256& k) {
  return std::partition_point(ranges.begin(), ranges.end(),
                              [&](const KRange& range) { return range.last < k; });
}

// Whether there is a k between the two. Written so that nothing wraps at 2^256.
bool lies_apart(const KRange& low, const KRange& high) {
  return low.last < high.first && low.last + 1 < high.first;
}

}  // namespace

void KRangeSet::add(const KRange& range) {
  if (range.empty()) return;
  // Nearly every range is an exponent's first, or goes on from its last.
  if (ranges_.empty()) return ranges_.push_back(range);
  if (UInt256& last = ranges_.back().last; last < range.first && last + 1 == range.first) {
    last = range.last;
    return;
  }
  const auto first = std::partition_point(ranges_.begin(), ranges_.end(),
                                          [&](const KRange& held) { return lies_apart(held, range); });
  auto end = first;
  while (end != ranges_.end() && !lies_apart(range, *end)) ++end;
  if (first == end) {
    ranges_.insert(first, range);
    return;
  }
  *first = {std::min(first->first, range.first), std::max((end - 1)->last, range.last)};
  ranges_.erase(first + 1, end);
}

void KRangeSet::remove(const KRange& range) {
  if (range.empty()) return;
  const auto first = first_reaching(ranges_, range.first);
  auto end = first;
  while (end != ranges_.end() && end->first <= range.last) ++end;
  if (first == end) return;
  std::vector<KRange> rests;
  if (first->first < range.first) rests.push_back({first->first, range.first - 1});
  if ((end - 1)->last > range.last) rests.push_back({range.last + 1, (end - 1)->last});
  ranges_.insert(ranges_.erase(first, end), rests.begin(), rests.end());
}

const KRange* KRangeSet::find(const UInt256& k) const {
  const auto range = first_reaching(ranges_, k);
  return range != ranges_.end() && range->first <= k ? &*range : nullptr;
}

bool KRangeSet::covers(const KRange& range) const {
  if (range.empty()) return true;
  const KRange* held = find(range.first);
  return held != nullptr && range.last <= held->last;
}

std::vector<KRange> KRangeSet::gaps_in(const KRange& range) const {
  std::vector<KRange> gaps;
  if (range.empty()) return gaps;
  UInt256 next = range.first;
  for (auto held = first_reaching(ranges_, next); held != ranges_.end() && held->first <= range.last;
       ++held) {
    if (next < held->first) gaps.push_back({next, held->first - 1});
    if (range.last <= held->last) return gaps;
    next = held->last + 1;
  }
  gaps.push_back({next, range.last});
  return gaps;
}

}  // namespace mersenne
