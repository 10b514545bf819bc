// --test: times a short run and checks it against GMP. The run never reads the ledger or the results file,
// or a second test would test nothing; its rows go into both once they have passed.
#pragma once

#include "apps/legacy/settings.h"
#include "core/compat/legacy/results_file.h"
#include "core/search/pipeline/scan.h"

namespace mersenne {

// Prints the time, then PASS or FAIL, and returns the exit status.
int run_test_mode(const LegacySettings& settings, ExponentSource& exponents, ResultsFile& results,
                  ScanServices services);

}  // namespace mersenne
