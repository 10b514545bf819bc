#include "core/tools/report/depth_map.h"

namespace mersenne {
namespace {

// A search to 2^b ends at the next candidate, a hair past the level. That is no start on the next level.
double without_sliver(double bits) {
  constexpr double kSliver = 0.01;
  return bits - std::floor(bits) < kSliver ? std::floor(bits) : bits;
}

}  // namespace

bool DepthMap::fits(const MapColumn& column, u64 exponent) const {
  return column.first_exponent >> width_bits_ == exponent >> width_bits_;
}

void DepthMap::widen() {
  ++width_bits_;
  std::vector<MapColumn> wider;
  for (const MapColumn& column : columns_) {
    if (wider.empty() || !fits(wider.back(), column.first_exponent)) {
      wider.push_back(column);
      continue;
    }
    MapColumn& joined = wider.back();
    joined.last_exponent = column.last_exponent;
    joined.exponents += column.exponents;
    joined.factored += column.factored;
    joined.open.add(column.open);
    joined.searched.add(column.searched);
  }
  columns_ = std::move(wider);
}

void DepthMap::add(const LedgerEntry& entry) {
  const u64 exponent = entry.exponent;
  while (columns_.size() == kMostColumns && !fits(columns_.back(), exponent)) widen();
  if (columns_.empty() || !fits(columns_.back(), exponent)) columns_.push_back({.first_exponent = exponent});
  MapColumn& column = columns_.back();
  const bool factored = !entry.factor_ks.empty();
  column.last_exponent = exponent;
  ++column.exponents;
  column.factored += factored ? 1 : 0;

  const double bottom = std::bit_width(exponent);  // where the level of 2p + 1 starts
  const double top = factored ? level_of(exponent, entry.factor_ks.front()) : kCandidateBits;
  column.open.add(bottom, top);
  for (const KRange& range : entry.searched.ranges()) {
    const double from = range.first == 1 ? bottom : without_sliver(bits_of(exponent, range.first));
    // A factor finishes its level.
    const bool reaches_factor = factored && entry.factor_ks.front() <= range.last;
    const double to = reaches_factor ? top : without_sliver(bits_of(exponent, range.last + 1));
    if (from < std::min(to, top)) column.searched.add(from, std::min(to, top));
    if (reaches_factor) break;
  }
}

}  // namespace mersenne
