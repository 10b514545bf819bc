// Half-done work of the search through forms. A k is searched once all regions of it are, and its last
// quarter too. It then moves from here into the ranges that are searched.
#pragma once

#include <vector>

#include "core/ledger/k_range_set.h"
#include "core/search/forms.h"

namespace mersenne {

struct FormProgress {
  // A range, and the numbers of the regions that are done for it.
  struct Strip {
    KRange range;
    KRangeSet numbers;

    friend bool operator==(const Strip&, const Strip&) = default;
  };

  std::vector<Strip> strips;  // ascending, and apart
  KRangeSet last_quarter;

  bool empty() const { return strips.empty() && last_quarter.empty(); }
  const Strip* strip_at(const UInt256& k) const;

  void add(const FormPart& part);
  void add(const FormProgress& other);
  // Moves what is complete into `searched`, and drops what that holds already.
  void settle(u64 exponent, KRangeSet& searched);
  // The part no longer counts as done, in either.
  void withdraw(u64 exponent, const FormPart& part, KRangeSet& searched);

  // Within a range, as progress counts it.
  double k_done(u64 exponent, const KRange& range) const;

  friend bool operator==(const FormProgress&, const FormProgress&) = default;
};

}  // namespace mersenne
