// From exponents to verdicts: the search, P-1, PRP, and Lucas-Lehmer on a probable prime, each as far as it
// pays.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "core/hunt/speeds.h"
#include "core/ledger/standing.h"
#include "core/scanner/scanner.h"

namespace mersenne {

struct HuntRow {
  u64 exponent = 0;
  Status status = Status::CompositeExponent;  // or Prime, Factored or Composite
  std::optional<Evidence> by;
  mpz_class factor;
};

struct HuntProgress {
  u64 done = 0;
  u64 primes = 0;
  u64 searching = 0;
  u64 in_pm1 = 0;
  u64 in_tests = 0;
  // By the plans. Nothing while the end of the input is out of sight.
  std::optional<double> share_done;
  std::optional<double> seconds_left;
  std::optional<JobProgress> first_job;  // the smallest that runs
};

struct HuntRequest {
  bool endless = false;
  std::optional<KernelFamily> kernel;
  SieveMode sieve = SieveMode::Auto;
};

// Calls never overlap.
struct HuntObserver {
  std::function<void(std::span<const HuntRow>)> on_rows;  // in input order
  std::function<void(u64 exponent)> on_prime;             // at once
  std::function<void(const HuntProgress&)> on_progress;
};

// The depths of the questions play no part. Throws UsageError for a prime exponent that no test can take,
// Interrupted on a stop, and what the scanner throws.
void run_hunt(Scanner& scanner, QuestionSource& questions, Speeds& speeds, const HuntRequest& request,
              const HuntObserver& observer);

}  // namespace mersenne
