// The recent units of a device that turned out to be wrong: they leave the ledger, and are searched again.
#pragma once

#include <deque>
#include <vector>

#include "core/ledger/ledger.h"
#include "core/search/pipeline/batch.h"
#include "core/search/pipeline/dispatcher.h"
#include "core/search/pipeline/scan_meter.h"

namespace mersenne {

// For as long as the result lives, a unit that was searched for this ledger leaves it, durably, as it comes
// into doubt. A ledger's owner keeps one.
Withdrawals::Subscription withdraw_doubted_units_from(Ledger& ledger, DeviceRecords& records, const Log& log);

// For the one thread that writes rows.
class DoubtedUnits {
 public:
  DoubtedUnits(const ScanServices& services, Dispatcher& dispatcher, ScanMeter& meter)
      : services_(services), dispatcher_(dispatcher), meter_(meter) {}

  // Throws Fault if they missed a factor whose rows are written already, unless the sink can amend those.
  void search_again(RowSink& sink);
  // Puts the factors that they missed into a batch's rows.
  void correct_rows(Batch& batch, bool all_factors) const;
  // At the end of a run. It says so, if written rows rest on units that were not searched again.
  void tell_of_those_left();

 private:
  bool has_any();
  std::vector<FoundFactor> factors_missed_by(const PassedUnit& unit,
                                             std::shared_ptr<const void> unwritten_rows);

  const ScanServices& services_;
  Dispatcher& dispatcher_;
  ScanMeter& meter_;
  std::deque<PassedUnit> units_;
  std::vector<FoundFactor> missed_;
};

}  // namespace mersenne
