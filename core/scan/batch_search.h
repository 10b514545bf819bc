// Searches a batch in rounds, until each of its inquiries has its answer. What passes its check goes to the
// ledger within a fraction of a second, and also when the search is cut short.
#pragma once

#include "core/scan/batch.h"
#include "core/scan/dispatcher.h"
#include "core/scan/scan_meter.h"

namespace mersenne {

class Ledger;

// The ledger may be null. Throws Interrupted if the dispatcher halts first.
void search_batch(Batch& batch, Dispatcher& dispatcher, Ledger* ledger, ScanMeter& meter);

}  // namespace mersenne
