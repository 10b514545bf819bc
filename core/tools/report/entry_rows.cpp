#include "core/tools/report/entry_rows.h"

namespace mersenne {

void append_rows(const LedgerEntry& entry, Status status, std::vector<Row>& rows) {
  if (status == Status::Factored) {
    for (const UInt256& k : entry.factor_ks) {
      // The row claims all from k_from up to the factor, so it starts where the unbroken search does.
      const KRange* below = entry.searched.find(k - 1);
      rows.push_back({entry.exponent, status, {below != nullptr ? below->first : k, k}});
    }
  } else if (status == Status::NoFactor) {
    for (const KRange& range : entry.searched.ranges()) rows.push_back({entry.exponent, status, range});
  } else {
    rows.push_back({entry.exponent, status});
  }
}

}  // namespace mersenne
