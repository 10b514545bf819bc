// `hunt`: from a list to a perfect number.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "apps/command.h"
#include "apps/options/devices.h"
#include "apps/options/exponents.h"
#include "apps/options/ledger.h"
#include "apps/options/output.h"
#include "apps/options/scanner.h"
#include "apps/options/shard.h"
#include "apps/progress.h"
#include "apps/runs/job_progress.h"
#include "core/base/counts.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/hunt/hunt.h"
#include "core/io/output/table_text.h"
#include "core/math/perfect_number.h"
#include "core/system/durable_file.h"

namespace mersenne {
namespace {

OptionGroup hunt_options() {
  return {"Hunt",
          {{"perfect", "DIR", "Write the perfect number of each prime here, as perfect-<p>.txt."},
           shard_option()}};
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

void announce_prime(u64 exponent, const std::optional<std::string>& folder, const RunContext& context) {
  context.log.notice(fmt::format("M{0} is prime, so 2^{1} * (2^{0} - 1) is perfect", exponent, exponent - 1));
  if (!folder) return;
  const std::filesystem::path path = std::filesystem::path(*folder) / fmt::format("perfect-{}.txt", exponent);
  write_file_atomically(path, perfect_number_digits(exponent, context.stop) + '\n');
}

ProgressState hunt_progress_state(const HuntProgress& progress) {
  std::string detail = fmt::format("{} done, {} prime", grouped(progress.done), grouped(progress.primes));
  for (const auto& [count, stage] : {std::pair{progress.searching, "in the search"},
                                     {progress.in_pm1, "for P-1"},
                                     {progress.in_tests, "to test"}}) {
    if (count > 0) detail += fmt::format(", {} {}", grouped(count), stage);
  }
  if (progress.first_job) detail += ", " + progress_text(*progress.first_job);
  return {.fraction = progress.share_done, .seconds_left = progress.seconds_left, .detail = detail};
}

int run_hunt_command(const Arguments& arguments, const RunContext& context) {
  const Stopwatch stopwatch;
  const HuntRequest request{is_endless(arguments), kernel_from(arguments), sieve_from(arguments)};
  const Shard shard = shard_from(arguments);
  const std::unique_ptr<ExponentSource> exponents = hunted_exponents(arguments, context);
  const std::unique_ptr<QuestionSource> all = questions_at_depth(*exponents, {});
  const std::unique_ptr<QuestionSource> share = shard.count == 1 ? nullptr : share_of(*all, shard, false);
  Output output(arguments, context);
  const std::optional<std::string> folder = folder_from(arguments, "perfect");
  Scanner scanner(scanner_settings_from(arguments, context), context);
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
  try {
    ProgressBar bar("hunt", "", context.log);
    run_hunt(scanner, share ? *share : *all, speeds, request,
             {write_rows, [&](u64 exponent) { announce_prime(exponent, folder, context); },
              [&](const HuntProgress& progress) { bar.update(hunt_progress_state(progress)); }});
  } catch (const Interrupted&) {
    if (scanner.ledger() == nullptr) throw;
    scanner.ledger()->commit();
    context.log.inform("the work so far is saved: repeat the command to resume");
    throw;
  }
  output.write(text);
  output.commit();
  scanner.finish();

  std::string summary = fmt::format("{} in {}: {} prime", counted(rows, "exponent"),
                                    duration_text(stopwatch.seconds()), grouped(primes));
  for (size_t by = 0; by < fallen.size(); ++by) {
    if (fallen[by] > 0)
      summary += fmt::format(", {} fell to {}", grouped(fallen[by]), name_of(static_cast<Evidence>(by)));
  }
  context.log.inform(summary);
  return 0;
}

const CommandRegistration kHuntCommand({
    .name = "hunt",
    .summary = "Takes exponents all the way to a verdict, and primes to their perfect numbers",
    .operands = {.usage = "[P|FILE...]", .most = kAnyNumber},
    .description =
        "Searches as deep as pays on the chosen devices, then runs P-1, then PRP, and Lucas-Lehmer on a "
        "probable prime. "
        "Prints exponent,status,factor,by in input order, and announces each prime on standard error.\n"
        "It starts from what the ledger knows, imports included, and a repeated command resumes. --range A: "
        "has no end.",
    .examples = {"hunt --range 2:5000 --perfect numbers", "hunt --range 140M: --shard 0/2"},
    .options = {exponent_options(), hunt_options(), table_output_options(), ledger_options(),
                search_device_options(), checkpoint_options()},
    .run = run_hunt_command,
});

}  // namespace
}  // namespace mersenne
