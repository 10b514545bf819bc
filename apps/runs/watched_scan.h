// A scan as the user sees it: progress while it runs, and a summary of what each stage did.
#pragma once

#include "core/scanner/scanner.h"

namespace mersenne {

// Scanner::scan(), but a stop ends in Interrupted, once the ledger is saved and the summary shown.
ScanSummary run_watched_scan(Scanner& scanner, QuestionSource& questions, RowSink& sink,
                             const ScanRequest& request, const ScanOptions& options);

}  // namespace mersenne
