// The check of test mode. It uses GMP and nothing of the search: no sieve, no kernel, no ledger.
#pragma once

#include <string>

#include "core/io/row.h"

namespace mersenne {

// What is wrong with the answer to a search of `asked` for the smallest factor, or nothing. Of the k for
// which the row claims no factor, the first `k_to_try` are tried: most factors lie there.
std::string check_row(const Row& row, const KRange& asked, u64 k_to_try);

}  // namespace mersenne
