// What the probable-prime test to base 3 makes of its last residue.
#pragma once

#include <stop_token>

#include "core/primality/test_kind.h"
#include "core/primality/test_request.h"

namespace mersenne {

// From 3^(2^p). Throws Interrupted.
Conclusion conclude_prp(const TestRequest& request, mpz_class residue, const std::stop_token& stop);

}  // namespace mersenne
