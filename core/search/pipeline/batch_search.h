// Searches a batch in rounds, until each of its exponents has its answer. What passes its check goes to the
// ledger within a fraction of a second, and also when the search is cut short.
#pragma once

#include <functional>

#include "core/search/pipeline/batch.h"
#include "core/search/pipeline/dispatcher.h"
#include "core/search/pipeline/scan_meter.h"

namespace mersenne {

// The ledger may be null. Throws Interrupted if the dispatcher halts first. `now_and_then` is called after
// each save.
void search_batch(Batch& batch, Dispatcher& dispatcher, Ledger* ledger, ScanMeter& meter,
                  const std::function<void()>& now_and_then = {});

}  // namespace mersenne
