// How much of each bit level is searched, for columns of neighbouring exponents. Only columns that hold
// exponents exist, and they double in width whenever there are too many. So memory is bounded, and clusters
// that lie far apart each keep their detail.
#pragma once

#include <vector>

#include "core/ledger/ledger_entry.h"
#include "core/tools/report/level_sums.h"

namespace mersenne {

struct MapColumn {
  u64 first_exponent = 0;
  u64 last_exponent = 0;
  u64 exponents = 0;
  u64 factored = 0;
  // An exponent is open from the level of its first candidate through that of its smallest known factor.
  LevelSums open;
  LevelSums searched;  // while open
};

class DepthMap {
 public:
  static constexpr std::size_t kMostColumns = 240;

  // Exponents must ascend.
  void add(const LedgerEntry& entry);

  const std::vector<MapColumn>& columns() const { return columns_; }
  u64 column_width() const { return u64{1} << width_bits_; }

 private:
  bool fits(const MapColumn& column, u64 exponent) const;
  void widen();

  std::vector<MapColumn> columns_;
  unsigned width_bits_ = 0;
};

}  // namespace mersenne
