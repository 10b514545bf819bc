// What the probable-prime test to base 3 makes of its last residue.
#pragma once

#include <stop_token>

#include "core/prove/proof_request.h"
#include "core/prove/test_kind.h"

namespace mersenne {

// From 3^(2^p). Throws Interrupted.
Conclusion conclude_prp(const ProofRequest& request, mpz_class residue, const std::stop_token& stop);

}  // namespace mersenne
