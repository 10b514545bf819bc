// `hunt`: from a list to a perfect number.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "apps/command.h"
#include "apps/console.h"
#include "apps/options/devices.h"
#include "apps/options/exponents.h"
#include "apps/options/ledger.h"
#include "apps/options/output.h"
#include "apps/options/scanner.h"
#include "apps/options/shard.h"
#include "apps/runs/gimps_notices.h"
#include "apps/runs/long_run.h"
#include "core/base/counts.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/hunt/exponent_shares.h"
#include "core/hunt/hunt.h"
#include "core/io/output/table_text.h"
#include "core/math/perfect_number.h"
#include "core/system/durable_file.h"
#include "core/tools/report/run_text.h"

namespace mersenne {
namespace {

OptionGroup hunt_options() {
  return {"Hunt",
          {{"perfect", "DIR", "Write the perfect number of each prime here, as perfect-<p>.txt."},
           shard_option(),
           memory_option()}};
}

bool is_endless(const Arguments& arguments) {
  return (arguments.text("range").value_or("") + ',').find(":,") != std::string::npos;
}

// A range with no end goes as far as tests do.
std::unique_ptr<ExponentSource> hunted_exponents(const Arguments& arguments, const RunContext& context) {
  if (!is_endless(arguments)) return numbers_and_exponents_from(arguments, context);
  std::vector<std::string> ranges = split_at(',', *arguments.text("range"));
  for (std::string& range : ranges)
    range += range.ends_with(':') ? std::to_string(kTestableExponentLimit - 1) : "";
  return numbers_and_exponents_from(arguments.with("range", fmt::to_string(fmt::join(ranges, ","))), context);
}

void take_prime(u64 exponent, const std::optional<std::string>& folder, const RunContext& context) {
  Log always = context.log;
  always.set_quiet(false);
  announce_prime(exponent, true, always);
  if (!folder) return;
  const std::filesystem::path path = std::filesystem::path(*folder) / fmt::format("perfect-{}.txt", exponent);
  write_file_atomically(path, perfect_number_digits(exponent, context.stop) + '\n');
}

void show_hunt_progress(const HuntProgress& progress) {
  command_progress().update({.stage = std::string(progress.stage),
                             .exponent = progress.exponent,
                             .seconds_left = progress.seconds_left,
                             .work = progress.k_searched,
                             .unit = progress.k_searched > 0 ? "k" : "",
                             .detail = fmt::format("{} done, {} to go, {} prime", grouped(progress.done),
                                                   grouped(progress.open), grouped(progress.primes)),
                             .failed_checks = progress.failed_units});
}

void tell_outlook(const HuntOutlook& outlook, MeasuredSpeeds& speeds, const Log& log) {
  constexpr double kSecondsWorthTelling = 2;  // a pipe may bring one exponent at a time
  if (!outlook.is_all && outlook.seconds < kSecondsWorthTelling) return;
  const u64 settled = outlook.exponents - outlook.survivors - outlook.newly_factored;
  log.inform(fmt::format(
      "{} of {}{} survive{}: about {} on {}{}{}", grouped(outlook.survivors),
      outlook.is_all ? "" : "the next ", counted(outlook.exponents, "exponent"),
      outlook.survivors == 1 ? "s" : "", time_left_text(outlook.seconds), speeds.device_names(),
      outlook.newly_factored > 0 ? fmt::format("; {} had a small factor", grouped(outlook.newly_factored))
                                 : "",
      settled > 0 ? fmt::format("; {} needed no more work", grouped(settled)) : ""));
  constexpr double kLongWaitSeconds = 600;
  if (outlook.is_all && outlook.newly_factored > 0 && outlook.seconds > kLongWaitSeconds)
    log.inform(
        "rows keep their order, so each waits for those before it; `mersenne-scan export --status factored` "
        "lists the factors now");
}

int run_hunt_command(const Arguments& arguments, const RunContext& context, LongRun& run) {
  const Stopwatch stopwatch;
  const HuntRequest request{is_endless(arguments), kernel_from(arguments), sieve_from(arguments)};
  const auto exponents =
      share_of(hunted_exponents(arguments, context), shard_from(arguments), ShareCost::Tests);
  const std::unique_ptr<QuestionSource> questions = questions_at_depth(*exponents, {});
  Output output(arguments, context);
  const std::optional<std::string> folder = folder_from(arguments, "perfect");
  Scanner& scanner = run.open_scanner(arguments);
  MeasuredSpeeds speeds(scanner.devices(), context, request.kernel, request.sieve);

  const TableText table({"exponent", "status", "factor", "by"}, arguments.text("format") == "jsonl");
  std::string text = table.heading();
  u64 rows = 0;
  u64 primes = 0;
  std::array<u64, kEvidenceCount> fallen{};
  const auto write_rows = [&](std::span<const HuntRow> batch) {
    for (const HuntRow& row : batch) {
      text += table.row({row.exponent, name_of(row.status), row.factor != 0 ? row.factor.get_str() : "",
                         row.by ? name_of(*row.by) : ""});
      if (row.by) ++(row.status == Status::Prime ? primes : fallen[static_cast<size_t>(*row.by)]);
    }
    rows += batch.size();
    output.write(std::exchange(text, {}));
  };
  run_hunt(scanner, *questions, speeds, request,
           {write_rows, [&](u64 exponent) { take_prime(exponent, folder, context); }, show_hunt_progress,
            [&](const HuntOutlook& outlook) { tell_outlook(outlook, speeds, context.log); },
            command_progress().jobs()});
  output.write(text);
  output.commit();
  run.finish();

  std::string summary = fmt::format("{} in {}: {} prime", counted(rows, "exponent"),
                                    duration_text(stopwatch.seconds()), grouped(primes));
  for (size_t by = 0; by < fallen.size(); ++by) {
    if (fallen[by] > 0)
      summary += fmt::format(", {} ruled out by {}", grouped(fallen[by]), name_of(static_cast<Evidence>(by)));
  }
  context.log.inform(summary);
  return 0;
}

const CommandRegistration kHuntCommand({
    .name = "hunt",
    .summary = "Finds out for each exponent p whether 2^p - 1 is prime",
    .operands = {.usage = "[P|FILE...]", .most = kAnyNumber},
    .description = "It first finds the small factors of all the numbers, and says how long the rest will "
                   "take. It then looks for larger factors, by a deeper search and by P-1, for as long as "
                   "that is cheaper than a test. A number with no factor gets a probable-prime test (PRP), "
                   "and if it passes, a proof by Lucas-Lehmer. Prints exponent,status,factor,by in input "
                   "order, and announces each prime on standard error.\n"
                   "It starts from what the ledger knows, imports included, and a repeated command resumes. "
                   "With --range A: and no upper end, it goes on until it is stopped.",
    .examples = {"hunt --range 2:5000 --perfect numbers", "hunt --range 140M: --shard 0/2"},
    .options = {exponent_options(), hunt_options(), table_output_options(), long_run_options(),
                ledger_options(), search_device_options(), checkpoint_options()},
    .run = as_long_run(run_hunt_command),
});

}  // namespace
}  // namespace mersenne
