// Searches again what is in doubt: the ledger's ranges under --recheck, and the recent units of a device that
// turned out to be wrong.
#pragma once

#include <deque>
#include <mutex>
#include <vector>

#include "core/ledger/ledger.h"
#include "core/search/pipeline/batch.h"
#include "core/search/pipeline/dispatcher.h"
#include "core/search/pipeline/scan_meter.h"

namespace mersenne {

class Recheck {
 public:
  Recheck(const ScanServices& services, Dispatcher& dispatcher, ScanMeter& meter)
      : services_(services), dispatcher_(dispatcher), meter_(meter) {}

  // Searches what the ledger has done of a batch's questions, and tells the batch of each factor that it
  // lacked. Many batches may be here at once.
  void recheck_ledger(Batch& batch);

  // Takes units that have come into doubt out of the ledger, so that not even a kill leaves them standing.
  // Each batch calls it after each save, which may have put one back. Thread-safe.
  void withdraw_doubted_units();
  // At the end of a run. It says so, if written rows rest on units that were not searched again.
  void leave_doubted_units();

  // Searches them again. Throws Fault if they missed a factor whose rows are written already, unless the sink
  // can amend those. These two are for the one thread that writes.
  void search_doubted_units(RowSink& sink);
  // Puts the factors that they missed into a batch's rows.
  void correct_rows(Batch& batch, bool all_factors) const;

 private:
  // These two need the mutex. The first gives whether any came.
  bool take_doubted_units();
  void forget_doubted_units() const;
  void forget(const PassedUnit& unit) const;
  void search_afresh(Batch& batch) const;

  const ScanServices& services_;
  Dispatcher& dispatcher_;
  ScanMeter& meter_;

  std::mutex mutex_;
  std::deque<PassedUnit> doubted_;
  bool searching_first_ = false;
  std::vector<FoundFactor> missed_;
};

}  // namespace mersenne
