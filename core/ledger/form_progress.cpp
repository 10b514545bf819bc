#include "core/ledger/form_progress.h"

#include <algorithm>
#include <functional>

namespace mersenne {
namespace {

using Strip = FormProgress::Strip;

KRange overlap(const KRange& a, const KRange& b) {
  return {std::max(a.first, b.first), std::min(a.last, b.last)};
}

// Changes the numbers of every k in the range. Strips end up as few as can be.
void change_strips(std::vector<Strip>& strips, const KRange& range,
                   const std::function<void(KRangeSet&)>& change) {
  if (range.empty()) return;
  std::vector<Strip> parts;
  KRangeSet held;
  for (const Strip& strip : strips) {
    held.add(strip.range);
    for (const KRange& side : {KRange{1, range.first - 1}, range, KRange{range.last + 1, UInt256::max()}})
      parts.push_back({overlap(strip.range, side), strip.numbers});
  }
  for (const KRange& gap : held.gaps_in(range)) parts.push_back({gap});
  std::ranges::sort(parts, {}, [](const Strip& strip) { return strip.range.first; });
  strips.clear();
  for (Strip& part : parts) {
    if (range.contains(part.range.first)) change(part.numbers);
    if (part.range.empty() || part.numbers.empty()) continue;
    if (!strips.empty() && strips.back().range.last + 1 == part.range.first &&
        strips.back().numbers == part.numbers) {
      strips.back().range.last = part.range.last;
    } else {
      strips.push_back(std::move(part));
    }
  }
}

}  // namespace

const Strip* FormProgress::strip_at(const UInt256& k) const {
  const auto found =
      std::ranges::find_if(strips, [&](const Strip& strip) { return strip.range.contains(k); });
  return found == strips.end() ? nullptr : &*found;
}

void FormProgress::add(const FormPart& part) {
  change_strips(strips, part.range, [&](KRangeSet& numbers) { numbers.add(part.numbers); });
  last_quarter.add(part.last_quarter);
}

void FormProgress::add(const FormProgress& other) {
  for (const Strip& strip : other.strips) {
    for (const KRange& numbers : strip.numbers.ranges()) add({strip.range, numbers});
  }
  for (const KRange& range : other.last_quarter.ranges()) last_quarter.add(range);
}

void FormProgress::settle(u64 exponent, KRangeSet& searched) {
  if (empty()) return;
  for (const Strip& strip : strips) {
    if (!strip.numbers.covers({0, region_numbers(exponent) - 1})) continue;
    for (const KRange& range : last_quarter.ranges()) searched.add(overlap(range, strip.range));
  }
  for (const KRange& range : searched.ranges()) {
    change_strips(strips, range, [](KRangeSet& numbers) { numbers.clear(); });
    last_quarter.remove(range);
  }
}

void FormProgress::withdraw(u64 exponent, const FormPart& part, KRangeSet& searched) {
  const KRange doubted = part.numbers.empty() ? part.last_quarter : part.range;
  for (const KRange& range : searched.ranges()) {
    const KRange whole = overlap(range, doubted);
    add({whole, {0, region_numbers(exponent) - 1}, whole});
  }
  searched.remove(doubted);
  change_strips(strips, part.range, [&](KRangeSet& numbers) { numbers.remove(part.numbers); });
  last_quarter.remove(part.last_quarter);
}

double FormProgress::k_done(u64 exponent, const KRange& range) const {
  double done = 0;
  for (const Strip& strip : strips) {
    for (const KRange& numbers : strip.numbers.ranges())
      done += FormPart{overlap(strip.range, range), numbers}.k_done(exponent);
  }
  for (const KRange& quarter : last_quarter.ranges())
    done += FormPart{.last_quarter = overlap(quarter, range)}.k_done(exponent);
  return done;
}

}  // namespace mersenne
