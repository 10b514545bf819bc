#include "core/tools/report/entry_rows.h"

#include "core/ledger/entry_records.h"
#include "core/ledger/outcome.h"

namespace mersenne {

Status status_of(const LedgerEntry& entry) {
  if (!entry.factor_ks.empty() || !known_factors(entry).empty()) return Status::Factored;
  if (entry.proved_prime()) return Status::Prime;
  const std::optional<Elimination> fallen = elimination_of(entry);
  return fallen && fallen->by != Evidence::Import ? Status::Composite : Status::NoFactor;
}

void append_rows(const LedgerEntry& entry, std::vector<Row>& rows) {
  const Status status = status_of(entry);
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
