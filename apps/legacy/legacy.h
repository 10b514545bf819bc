// EvenPerfectBitScanner's command line, translated into the one pipeline and ledger.
#pragma once

#include <string>
#include <vector>

#include "core/base/run_context.h"
#include "core/compat/legacy/legacy_run.h"

namespace mersenne {

// Returns the exit status, or throws one of core/base/errors.h.
int run_legacy_command_line(const std::vector<std::string>& words, RunContext context);

// Test mode, as the user sees it: the time, and then PASS or FAIL. Returns the exit status.
int run_printed_test(Scanner& scanner, const LegacySettings& settings, ExponentSource& exponents,
                     ResultsFile& results);

}  // namespace mersenne
