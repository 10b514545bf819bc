// Which primality test is wanted.
#pragma once

#include <gmpxx.h>

#include <optional>
#include <vector>

#include "core/ledger/verdict.h"

namespace mersenne {

// The assignment of a line that has no AID. Those with one are 2^32 and more.
inline constexpr u64 kNoAid = 1;

struct TestRequest {
  u64 exponent = 0;
  TestMethod method = TestMethod::LucasLehmer;
  // PRP only: the verdict is on what is left of 2^p - 1 after dividing by these.
  std::vector<mpz_class> known_factors;
  // Stops after so many squarings, with the status Partial, unless the test is over by then.
  std::optional<u64> iteration_limit;
  // Lucas-Lehmer only, modulo the exponent. A test that resumes keeps the shift that it began with.
  u64 shift = 0;
  // PRP only: also report GIMPS's residue of type 4, 3^((M + 1) / 2), in place of 3^(M - 1).
  bool reports_root = false;
  // Stands for the line of `work` that asks for it; 0 for none.
  u64 assignment = 0;
  // It runs even if the ledger has a verdict, and shares no squaring with another test.
  bool double_check = false;
  bool needs_details = false;  // which the ledger does not keep
};

// Throws UsageError for an exponent below 2, a prime one past the limit, and false known factors.
void validate(const TestRequest& request);

u64 random_shift(u64 exponent);  // from 1, and below it

mpz_class product_of_known_factors(const TestRequest& request);

}  // namespace mersenne
