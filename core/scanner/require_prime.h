// What stands before a perfect number: the proof that its Mersenne number is prime.
#pragma once

#include "core/scanner/run_tests.h"

namespace mersenne {

// Throws Fault, with the reason, if the exponent is composite, and as validate() does. It needs no scanner,
// so that a mistyped exponent leaves no ledger behind.
void require_testable_exponent(u64 exponent);

// Looks for an easy factor, and then runs the Lucas-Lehmer test. Throws Fault, with the reason, unless
// 2^exponent - 1 is prime.
void require_mersenne_prime(Scanner& scanner, u64 exponent, const JobOptions& options);

}  // namespace mersenne
