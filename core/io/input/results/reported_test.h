// A primality test as some program reports it, and how much of that can be believed.
#pragma once

#include <string_view>

#include "core/io/input/results/claims.h"
#include "core/io/input/results/error_code.h"

namespace mersenne {

struct ReportedTest {
  Status verdict = Status::Composite;
  claim::Test::Method method = claim::Test::Method::Unnamed;
  std::string_view residue;  // in hex; PrimeNet masks the last digits of some with `_`
  ErrorCode errors;
  u32 base = 3;  // of a PRP test; 0 if it is not known
  u32 type = 1;  // PrimeNet's residue type
};

claim::Test claim_of(const ReportedTest& test);

// Whether a test of a prime ends on this residue, as far as its digits are shown.
bool has_residue_of_a_prime(const ReportedTest& test);

// Completes "the verdict is left out, as ...".
std::string_view describe(claim::Test::Doubt doubt);

}  // namespace mersenne
