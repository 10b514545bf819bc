// `scan`: the main job. Every option is read and every file opened before any work starts.
#include <fmt/format.h>

#include "apps/command.h"
#include "apps/options/depth.h"
#include "apps/options/devices.h"
#include "apps/options/exponents.h"
#include "apps/options/ledger.h"
#include "apps/options/output.h"
#include "apps/options/scanner.h"
#include "apps/runs/watched_scan.h"
#include "core/base/counts.h"
#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/io/input/typed_number.h"
#include "core/search/pipeline/ledger_questions.h"

namespace mersenne {
namespace {

OptionGroup scan_stage_options() {
  return {
      "Stages",
      {{"all-factors", "", "Print every prime factor in the range, not only the smallest."},
       {"prove", "", "Send each survivor on to the Lucas-Lehmer test."},
       {"cycles-limit", "N",
        "First find the factors up to N for all exponents at once, from the cycles of 2."},
       {"confirm-order", "", "Also confirm each hit q by the order kernel: the order of 2 modulo q is p."},
       {"recheck", "",
        "Search again what the ledger has done, and correct it. With no exponents, all that it holds."},
       {"shard", "I/N", "Do share I, from 0, of N shares of near equal cost."}}};
}

Shard shard_from(const Arguments& arguments) {
  const auto text = arguments.text("shard");
  if (!text) return {};
  const std::vector<std::string> parts = split_at('/', *text);
  if (parts.size() != 2) throw UsageError(fmt::format("--shard: '{}' is not I/N, as in --shard 0/4", *text));
  const Shard shard{parse_u64(parts[0], "--shard"), parse_u64(parts[1], "--shard", 1, kMostShards)};
  if (shard.index >= shard.count) {
    throw UsageError(fmt::format("--shard: in {}, I must be from 0 to {}", *text, shard.count - 1));
  }
  return shard;
}

int run_scan_command(const Arguments& arguments, const RunContext& context) {
  arguments.refuse_together("recheck", "no-db");
  const Depth depth = depth_from(arguments);
  const ScanRequest request{
      .all_factors = arguments.has("all-factors"),
      .shard = shard_from(arguments),
      .kernel = kernel_from(arguments),
      .sieve = sieve_from(arguments),
      .cycles_limit = arguments.number("cycles-limit", 0, kLargestCyclesLimit).value_or(0),
      .confirm_order = arguments.has("confirm-order"),
      .recheck = arguments.has("recheck")};
  RowOutput output(arguments, context.stop);
  std::unique_ptr<ExponentSource> exponents;
  std::unique_ptr<QuestionSource> questions;
  if (request.recheck && !names_exponents(arguments)) {
    const bool has_depth = arguments.has("bits") || arguments.has("k");
    questions = questions_in_ledger(*ledger_path(arguments), has_depth ? std::optional(depth) : std::nullopt,
                                    context);
  } else {
    exponents = exponents_from(arguments, depth, context);
    questions = questions_at_depth(*exponents, depth);
  }
  Scanner scanner(scanner_settings_from(arguments, context), context);

  const ScanSummary summary =
      run_watched_scan(scanner, *questions, output, request, {.prove = arguments.has("prove")});
  output.commit();
  scanner.finish();
  if (summary.missed_factors > 0) {
    throw Fault(fmt::format("the ledger had missed {}; it is corrected, and so are the rows",
                            counted(summary.missed_factors, "factor")));
  }
  return 0;
}

const CommandRegistration kScanCommand({
    .name = "scan",
    .summary = "Searches exponents for factors of 2^p - 1",
    .operands = {.usage = "[FILE...]", .most = kAnyNumber},
    .description =
        "FILE is a list of exponents, or a table with a column named exponent or p: plain, .gz or .zip, or - "
        "for standard input. In a file of results, the rows that are already eliminated are passed over.\n"
        "Prints one row for each exponent, in input order. Finished work goes into the ledger, so a repeated "
        "command resumes, and a deeper one does only the new part.\n"
        "Numbers may be typed as 138000000, 138_000_000, 138e6, 138M or 2^40.",
    .examples = {"scan --exponents 11,67,138000133 --k 1000",
                 "scan --range 138M:139M --bits 44 --out first.csv",
                 "scan first.csv --bits 44:50 --out second.csv"},
    .options = {exponent_options(), depth_options(), scan_stage_options(), row_output_options(),
                ledger_options(), search_device_options(), checkpoint_options()},
    .run = run_scan_command,
});

}  // namespace
}  // namespace mersenne
