// --test: times a short run and checks it against GMP. The run never reads the ledger or the results file,
// or a second test would test nothing; its rows go into both once they have passed.
#pragma once

#include "core/compat/legacy/legacy_run.h"

namespace mersenne {

// Tells `on_timed` how long the scan took, before the check. Throws Fault if the test fails.
void run_test_mode(Scanner& scanner, const LegacySettings& settings, ExponentSource& exponents,
                   ResultsFile& results, const ScanCall& scan,
                   const std::function<void(double seconds)>& on_timed);

}  // namespace mersenne
