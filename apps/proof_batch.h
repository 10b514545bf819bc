// Runs a list of primality tests side by side, under one progress bar.
#pragma once

#include <functional>
#include <span>

#include "apps/options/proofs.h"

namespace mersenne {

// Verdicts arrive in the order of the requests, one call at a time. The ledger may be null, and is committed.
void prove_all(std::span<const ProofRequest> requests, ProverSettings settings, Devices& devices,
               Ledger* ledger, const std::function<void(const Verdict&)>& deliver);

}  // namespace mersenne
