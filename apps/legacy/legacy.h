// EvenPerfectBitScanner's command line, translated into the one pipeline and ledger.
#pragma once

#include <string>
#include <vector>

namespace mersenne {

// Returns the exit status, or throws one of core/base/errors.h.
int run_legacy_command_line(const std::vector<std::string>& words);

}  // namespace mersenne
