// A scan as the user sees it: progress while it runs, and a summary of what each stage did.
#pragma once

#include "core/search/pipeline/scan.h"

namespace mersenne {

// run_scan(), but a stop ends in Interrupted, once the ledger is saved and the summary shown.
ScanSummary run_watched_scan(QuestionSource& questions, RowSink& sink, const ScanRequest& request,
                             const ScanServices& services);

}  // namespace mersenne
