#include "core/scanner/require_prime.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/math/factors.h"

namespace mersenne {
namespace {

// A fraction of a second, and for about half of all exponents it saves the test.
constexpr u64 kQuickSearchDepth = 100'000;

[[noreturn]] void refuse_as_composite(u64 exponent, const std::string& reason) {
  throw Fault(fmt::format("M{} is composite, and gives no perfect number: {}", exponent, reason));
}

std::optional<UInt256> easy_factor_of(u64 exponent, Ledger* ledger) {
  for (u64 k = 1; k <= std::min(exponent, kQuickSearchDepth); ++k) {
    if (is_factor(exponent, candidate_at(exponent, k))) return candidate_at(exponent, k);
  }
  if (ledger == nullptr) return std::nullopt;
  const std::vector<UInt256> known = ledger->look_up(exponent).factor_ks;
  return known.empty() ? std::nullopt : std::optional(candidate_at(exponent, known.front()));
}

}  // namespace

void require_testable_exponent(u64 exponent) {
  if (!is_prime(exponent)) refuse_as_composite(exponent, "its exponent is not prime");
  validate({exponent});
}

void require_mersenne_prime(Scanner& scanner, u64 exponent, const JobOptions& options) {
  require_testable_exponent(exponent);
  if (const auto factor = easy_factor_of(exponent, scanner.ledger())) {
    refuse_as_composite(exponent, factor->to_string() + " divides it");
  }
  const TestRequest request{exponent};
  run_tests(scanner, {&request, 1}, options, [&](const Verdict& verdict) {
    if (verdict.status == TestStatus::Prime) return;
    refuse_as_composite(exponent, fmt::format("its Lucas-Lehmer residue ends in {:016X}", *verdict.res64));
  });
}

}  // namespace mersenne
