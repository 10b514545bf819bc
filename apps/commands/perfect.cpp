// `perfect`: the perfect number of an exponent, or the reason why it has none.
#include <fmt/core.h>

#include <algorithm>

#include "apps/command.h"
#include "apps/console.h"
#include "apps/options/ledger.h"
#include "apps/options/output.h"
#include "apps/runs/proof_batch.h"
#include "core/base/errors.h"
#include "core/io/input/typed_number.h"
#include "core/math/factors.h"
#include "core/math/k_range.h"
#include "core/prove/perfect_number.h"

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

void write_perfect_number(u64 exponent, Output& output) {
  const std::string digits = perfect_number_digits(exponent);
  output.write(digits);
  output.write("\n");
  output.commit();
  inform(fmt::format("2^{} * (2^{} - 1) is perfect, and has {}", exponent - 1, exponent,
                     counted(digits.size(), "digit")));
}

void prove_and_write(u64 exponent, const Arguments& arguments, const ProverSettings& settings,
                     Devices& devices, Output& output) {
  if (!is_prime(exponent)) refuse_as_composite(exponent, "its exponent is not prime");
  const ProofRequest request{exponent};
  validate(request);
  const auto ledger = open_ledger(arguments);
  if (const auto factor = easy_factor_of(exponent, ledger.get())) {
    refuse_as_composite(exponent, factor->to_string() + " divides it");
  }
  const auto require_prime = [&](const Verdict& verdict) {
    if (verdict.status == ProofStatus::Prime) return;
    refuse_as_composite(exponent, fmt::format("its Lucas-Lehmer residue ends in {:016X}", *verdict.res64));
  };
  prove_all({&request, 1}, settings, devices, ledger.get(), require_prime, [&] {
    inform(fmt::format("M{} is prime{}", exponent, exponent == 2 ? "" : ", by the Lucas-Lehmer test"));
    write_perfect_number(exponent, output);
  });
}

int run_perfect(const Arguments& arguments) {
  const u64 exponent = parse_exponent(arguments.operands().front(), "exponent");
  Output output(arguments);
  Devices devices(arguments);
  const ProverSettings settings = prover_settings_from(arguments);

  const std::span<const u64> known = known_mersenne_exponents();
  if (arguments.has("known") && std::binary_search(known.begin(), known.end(), exponent)) {
    notice(fmt::format("the proof was skipped: M{} is one of the {} known Mersenne primes", exponent,
                       known.size()));
    write_perfect_number(exponent, output);
  } else {
    if (arguments.has("known"))
      notice(fmt::format("M{} is no known Mersenne prime, so it is tested", exponent));
    prove_and_write(exponent, arguments, settings, devices, output);
  }
  return 0;
}

const CommandRegistration kPerfectCommand({
    .name = "perfect",
    .summary = "Proves 2^p - 1 prime and prints its perfect number",
    .operands = {.usage = "P", .least = 1, .most = 1},
    .description =
        "Prints 2^(P-1) * (2^P - 1) in decimal, and its number of digits on standard error. If 2^P - 1 is "
        "composite, it gives the reason and exits with 1.",
    .examples = {"perfect 127", "perfect 136279841 --known --out largest.txt"},
    .options = {{"Proof",
                 {{"known", "", "Skip the proof if 2^P - 1 is one of the 52 known Mersenne primes."}}},
                output_options(),
                ledger_options(),
                checkpoint_options(),
                device_options()},
    .run = run_perfect,
});

}  // namespace
}  // namespace mersenne
