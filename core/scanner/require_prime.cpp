#include "core/scanner/require_prime.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/ledger/entry_records.h"
#include "core/ledger/ledger_reader.h"
#include "core/math/factors.h"

namespace mersenne {
namespace {

// A fraction of a second, and for about half of all exponents it saves the test.
constexpr u64 kQuickSearchDepth = 100'000;

[[noreturn]] void refuse_as_composite(u64 exponent, const std::string& reason) {
  throw Fault(fmt::format("M{} is composite, and gives no perfect number: {}", exponent, reason));
}

std::string residue_text(const Verdict& verdict) {
  return fmt::format("its {} residue ends in {:016X}",
                     verdict.method == TestMethod::Prp ? "PRP" : "Lucas-Lehmer", verdict.res64.value_or(0));
}

}  // namespace

std::optional<Evidence> require_no_known_objection(u64 exponent,
                                                   const std::optional<std::filesystem::path>& ledger,
                                                   const RunContext& context) {
  if (!is_prime(exponent)) refuse_as_composite(exponent, "its exponent is not prime");
  validate({exponent});
  for (u64 k = 1; k <= std::min(exponent, kQuickSearchDepth); ++k) {
    if (is_factor(exponent, candidate_at(exponent, k)))
      refuse_as_composite(exponent, candidate_at(exponent, k).to_string() + " divides it");
  }
  LedgerEntry entry{.exponent = exponent};
  std::error_code ignored;
  if (ledger && is_regular_file(*ledger, ignored) && looks_like_ledger(*ledger))
    LedgerReader(*ledger, context)
        .read_each([&](const LedgerEntry& held) { entry = held; }, exponent, exponent);
  const Standing standing = standing_of(entry);
  if (standing.is_eliminated() && !standing.is_unverified()) {
    const auto verdict =
        entry.verdict(standing.by == Evidence::Prp ? TestMethod::Prp : TestMethod::LucasLehmer);
    const mpz_class divisor = known_divisor(entry);
    refuse_as_composite(exponent,
                        divisor == 0 && verdict ? residue_text(*verdict) : divisor.get_str() + " divides it");
  }
  return standing.status == Status::Prime ? standing.by : std::nullopt;
}

void require_lucas_lehmer_to_pass(Scanner& scanner, u64 exponent, const JobOptions& options) {
  const TestRequest request{exponent};
  run_tests(scanner, {&request, 1}, options, [&](const Verdict& verdict) {
    if (verdict.status != TestStatus::Prime) refuse_as_composite(exponent, residue_text(verdict));
  });
}

}  // namespace mersenne
