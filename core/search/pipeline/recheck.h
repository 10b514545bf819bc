// --recheck: searches again what the ledger has done. The ledger gains only the factors that it lacked. The
// work itself is recorded in a second ledger, so a recheck resumes as any scan does, and a device that fails
// in it takes back nothing from the first.
#pragma once

#include <string>

#include "core/search/pipeline/batch.h"
#include "core/search/pipeline/dispatcher.h"
#include "core/search/pipeline/scan_meter.h"

namespace mersenne {

// Rechecks what is done of a batch's questions, and tells the batch of each factor that it lacked. Many
// batches may be here at once.
void recheck_batch(Batch& batch, Dispatcher& dispatcher, const ScanServices& services, ScanMeter& meter);

std::string missed_factor_notice(u64 exponent, const UInt256& k);

}  // namespace mersenne
