// What stands before a perfect number: the proof that its Mersenne number is prime. Each of these throws
// Fault, with the reason, if it is not.
#pragma once

#include "core/ledger/standing.h"
#include "core/scanner/run_tests.h"

namespace mersenne {

// By the ledger, which it only reads, and a short search. Gives what has proved the number prime, if anything
// has. Also throws as validate() does.
std::optional<Evidence> require_no_known_objection(u64 exponent,
                                                   const std::optional<std::filesystem::path>& ledger,
                                                   const RunContext& context);

void require_lucas_lehmer_to_pass(Scanner& scanner, u64 exponent, const JobOptions& options);

}  // namespace mersenne
