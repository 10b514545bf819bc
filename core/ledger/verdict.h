// What a primality test of 2^p - 1 concluded. Plain data, for output and for the ledger.
#pragma once

#include <optional>
#include <string_view>

#include "core/base/integers.h"

namespace mersenne {

// A residue of this size takes 512 MiB, and its test takes years.
inline constexpr u64 kTestableExponentLimit = u64{1} << 32;

enum class TestMethod { LucasLehmer, Prp };

// With known factors, ProbablePrime and Composite speak of the cofactor.
enum class TestStatus { Prime, ProbablePrime, Composite, CompositeExponent, Partial };

struct Verdict {
  u64 exponent = 0;
  TestMethod method = TestMethod::LucasLehmer;
  TestStatus status = TestStatus::Partial;
  // Squarings behind the residue: when finished, p - 2 for Lucas-Lehmer and p for PRP.
  u64 iterations = 0;
  // The low 64 bits of the residue. Absent where no test runs: p = 2, and composite p.
  std::optional<u64> res64;
  // In real words; 0 on the CPU, which squares exactly.
  u32 transform_length = 0;
  // Failed checks and round-off alarms. Each was rolled back.
  u32 check_errors = 0;  // Gerbicz's, or Jacobi's if Lucas-Lehmer began with a checkpoint before version 3
  u32 roundoff_errors = 0;
  u32 exact_errors = 0;
  u64 shift = 0;  // the last
};

constexpr std::string_view name_of(TestMethod method) {
  return method == TestMethod::LucasLehmer ? "ll" : "prp";
}

constexpr std::string_view name_of(TestStatus status) {
  switch (status) {
    case TestStatus::Prime:
      return "prime";
    case TestStatus::ProbablePrime:
      return "probable-prime";
    case TestStatus::Composite:
      return "composite";
    case TestStatus::CompositeExponent:
      return "composite-exponent";
    case TestStatus::Partial:
      break;
  }
  return "partial";
}

}  // namespace mersenne
