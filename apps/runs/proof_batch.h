// Runs a list of primality tests side by side, under one progress bar.
#pragma once

#include <functional>
#include <span>

#include "apps/options/proofs.h"

namespace mersenne {

// Verdicts arrive in the order of the requests, one call at a time. The ledger may be null, and is committed.
// Then `publish` completes the output; until it returns, verdicts that no ledger holds keep their
// checkpoints.
void prove_all(std::span<const ProofRequest> requests, ProverSettings settings, Devices& devices,
               Ledger* ledger, const std::function<void(const Verdict&)>& deliver,
               const std::function<void()>& publish);

}  // namespace mersenne
