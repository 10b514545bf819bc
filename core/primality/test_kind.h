// All that differs between the primality tests: each kind has its own start, saved state, check and
// conclusion.
#pragma once

#include <memory>
#include <stop_token>
#include <string_view>

#include "core/jobs/checked_sequence.h"
#include "core/jobs/gerbicz.h"
#include "core/jobs/run_state.h"
#include "core/primality/test_request.h"
#include "core/squaring/squarer.h"

namespace mersenne {

struct Conclusion {
  TestStatus status;
  mpz_class residue;  // the one that is reported
};

struct TestKind {
  std::string_view check_name;
  bool is_checked_exactly = false;  // by its squarer

  u32 start;  // the residue at iteration 0
  u64 (*iterations)(u64 exponent);
  u64 host_iterations;  // so many of the last are left to conclude()

  unsigned registers;
  // Needs state.trusted.iteration < last, and keeps its arguments.
  std::unique_ptr<CheckedSequence> (*make_sequence)(Squarer& squarer, RunState& state, u64 last,
                                                    const Powering& powering);
  // Whether the last trusted residue would give a composite with the res64 of a prime. By chance that is one
  // case in 2^64, but one wrong bit in a prime's residue often does it.
  bool (*looks_odd)(u64 exponent, const mpz_class& residue);
  // On the host, from the last trusted residue. Throws Interrupted.
  Conclusion (*conclude)(const TestRequest& request, mpz_class residue, const std::stop_token& stop);
};

// Of a Lucas-Lehmer test, whose one parameter, if it has one, is its first shift.
u64 shift_at(const RunState& state, u64 iteration);
// For the latest point of a Lucas-Lehmer checkpoint before version 3, which no check has seen. It misses half
// of all errors, and takes a minute near p = 10^8.
bool passes_jacobi(u64 exponent, mpz_class residue);

extern const TestKind kLucasLehmer;
extern const TestKind kPrp;

inline constexpr const TestKind* kTestKinds[] = {&kLucasLehmer, &kPrp};  // in the order of TestMethod

inline const TestKind& kind_of(TestMethod method) { return *kTestKinds[static_cast<size_t>(method)]; }

}  // namespace mersenne
