// The two ends of a test, which GMP does on the host: how far the device must go, and what its residue means.
#pragma once

#include "core/prove/prover.h"

namespace mersenne {

// For an odd prime exponent.
u64 last_checked_iteration(const ProofRequest& request);

// Fills in the status, the iterations and res64. Throws Interrupted.
void conclude(const ProofRequest& request, mpz_class residue, const std::function<bool()>& stop_requested,
              Verdict& verdict);

mpz_class product_of_known_factors(const ProofRequest& request);

}  // namespace mersenne
