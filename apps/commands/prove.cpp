// `prove`: primality tests of the exponents named on the command line.
#include <fmt/format.h>

#include <map>

#include "apps/command.h"
#include "apps/console.h"
#include "apps/options/ledger.h"
#include "apps/options/output.h"
#include "apps/options/scanner.h"
#include "apps/runs/proof_progress.h"
#include "core/base/errors.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/io/input/typed_number.h"
#include "core/scanner/test_group.h"

namespace mersenne {
namespace {

OptionGroup proof_options() {
  return {"Test",
          {{"method", "ll|prp", "Lucas-Lehmer, the default, or a base-3 probable-prime test."},
           {"iterations", "N", "Stop after N squarings, with the status partial."},
           {.name = "factors",
            .value = "F,G,...",
            .help = "Known factors of the one exponent: test what is left of 2^p - 1, by PRP.",
            .list = true}}};
}

// Factors from ECM can be longer than any typed number.
mpz_class known_factor_from(const std::string& text) {
  if (text.empty() || text.find_first_not_of("0123456789") != std::string::npos) {
    throw UsageError(fmt::format("--factors: '{}' is not a number in decimal digits", text));
  }
  return mpz_class(text, 10);
}

std::vector<ProofRequest> proof_requests_from(const Arguments& arguments) {
  ProofRequest request{.iteration_limit = arguments.number("iterations")};
  const auto factors = arguments.text("factors");
  if (arguments.text("method").value_or(factors ? "prp" : "ll") == "prp") request.method = ProofMethod::Prp;
  if (factors) {
    for (const std::string& text : split_at(',', *factors))
      request.known_factors.push_back(known_factor_from(text));
  }

  std::vector<ProofRequest> requests;
  for (const std::string& operand : arguments.operands()) {
    request.exponent = parse_exponent(operand, "exponent");
    if (factors && !requests.empty()) throw UsageError("--factors: give just one exponent");
    validate(request);
    requests.push_back(request);
  }
  return requests;
}

std::string verdict_row(const Verdict& verdict) {
  return fmt::format("{},{},{},{},{}\n", verdict.exponent, name_of(verdict.method), verdict.iterations,
                     name_of(verdict.status), verdict.res64 ? fmt::format("{:016X}", *verdict.res64) : "");
}

int run_prove(const Arguments& arguments, const RunContext& context) {
  const Stopwatch stopwatch;
  const std::vector<ProofRequest> requests = proof_requests_from(arguments);
  Output output(arguments, context.stop);
  Scanner scanner(scanner_settings_from(arguments, context), context);

  std::map<ProofStatus, u64> statuses;
  u64 errors = 0;
  output.write("exponent,method,iterations,status,res64\n");
  const auto write_row = [&](const Verdict& verdict) {
    output.write(verdict_row(verdict));
    ++statuses[verdict.status];
    errors += verdict.check_errors + verdict.roundoff_errors;
  };
  {
    ProofBar bar(requests, context.log);
    run_tests(scanner, requests, {.on_progress = std::bind_front(&ProofBar::show, &bar)}, write_row,
              std::bind_front(&ProofBar::count_as_ended, &bar));
  }
  output.commit();
  scanner.finish();

  std::string summary =
      fmt::format("{} in {}:", counted(requests.size(), "exponent"), duration_text(stopwatch.seconds()));
  for (const auto& [status, count] : statuses)
    summary += fmt::format(" {} {},", grouped(count), name_of(status));
  summary.pop_back();
  context.log.inform(errors == 0 ? summary
                                 : fmt::format("{}; {} rolled back", summary, counted(errors, "error")));
  return 0;
}

const CommandRegistration kProveCommand({
    .name = "prove",
    .summary = "Tests 2^p - 1 for primality, by Lucas-Lehmer or PRP",
    .operands = {.usage = "P...", .least = 1, .most = kAnyNumber},
    .description =
        "Prints exponent,method,iterations,status,res64 for each P, in the order given. Only "
        "Lucas-Lehmer proves a prime, but PRP's error check is far stronger: for a long test, run PRP "
        "first.\n"
        "Exponents below 100,000 run side by side on the CPU, unless a GPU is named. Verdicts go into the "
        "ledger, and an interrupted test resumes from its checkpoint, on any device.",
    .examples = {"prove 11213 23227", "prove 136279841 --method prp --iterations 2000",
                 "prove 11 --factors 23"},
    .options = {proof_options(), output_options(), ledger_options(), checkpoint_options(), device_options()},
    .run = run_prove,
});

}  // namespace
}  // namespace mersenne
