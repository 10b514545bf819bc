// `status`: how far the ledger has come, or how much of one question it answers.
#include <fmt/format.h>

#include <utility>

#include "apps/command.h"
#include "apps/console.h"
#include "apps/options/depth.h"
#include "apps/options/devices.h"
#include "apps/options/exponents.h"
#include "apps/options/ledger.h"
#include "apps/options/scanner.h"
#include "apps/runs/status_text.h"
#include "core/base/counts.h"
#include "core/hunt/planner.h"
#include "core/io/output/table_text.h"
#include "core/tools/report/coverage.h"
#include "core/tools/report/totals.h"

namespace mersenne {
namespace {

// Takes gaps as they come, and either prints them all as a table or keeps the first few for a summary.
class GapListing {
 public:
  GapListing(bool in_full, bool as_json, std::stop_token stop)
      : in_full_(in_full),
        as_json_(as_json),
        stop_(std::move(stop)),
        text_(in_full ? table_.heading() : "") {}

  void add(u64 exponent, const KRange& gap) {
    if (in_full_) {
      text_ += table_.row({exponent, gap.first.to_string(), gap.last.to_string()});
      if (text_.size() >= kBlockBytes) print(std::exchange(text_, {}), stop_);
    } else if (!as_json_ && ++count_ <= kShown) {
      text_ += fmt::format("  {}: k from {} to {}\n", exponent, gap.first.to_string(), gap.last.to_string());
    }
  }

  void print_after(const std::string& summary) const {
    if (in_full_) return print(text_, stop_);
    print(summary + text_, stop_);
    if (count_ > kShown)
      print(fmt::format("  and {} more; --uncovered lists them all\n", grouped(count_ - kShown)), stop_);
  }

 private:
  static constexpr u64 kShown = 10;
  static constexpr std::size_t kBlockBytes = 1 << 16;

  bool in_full_;
  bool as_json_;
  TableText table_{{"exponent", "k_from", "k_to"}, as_json_};
  std::stop_token stop_;
  std::string text_;
  u64 count_ = 0;
};

void show_coverage(LedgerReader& ledger, const CoverageQuestion& question, GapListing& gaps,
                   const Arguments& arguments, const RunContext& context) {
  const auto devices = std::make_shared<DeviceSet>(devices_from(arguments, context), context);
  MeasuredSpeeds speeds(*devices, context, kernel_from(arguments), sieve_from(arguments));
  const bool needs_time = !arguments.has("uncovered");
  double seconds = 0;
  const Coverage coverage =
      find_coverage(ledger, question, [&](u64 exponent, const KRange& gap, double share_left) {
        gaps.add(exponent, gap);
        if (needs_time)
          seconds += share_left * expected_search_seconds(speeds, exponent, gap, question.all_factors);
      });
  gaps.print_after(arguments.text("format") == "jsonl"
                       ? coverage_as_json(coverage, seconds)
                       : describe_coverage(coverage, seconds, seconds > 0 ? speeds.device_names() : ""));
}

int run_status(const Arguments& arguments, const RunContext& context) {
  const bool asks = names_exponents(arguments) || arguments.has("bits") || arguments.has("k") ||
                    arguments.has("all-factors") || arguments.has("skip-known");
  const bool as_json = arguments.text("format") == "jsonl";
  if (arguments.text("bits") == "auto")
    throw UsageError("--bits auto is no fixed question: `plan` says what is left of it");
  const Depth depth = depth_from(arguments);
  const auto exponents = names_exponents(arguments) ? exponents_from(arguments, depth, context) : nullptr;
  LedgerReader ledger(*ledger_path(arguments), context);
  GapListing gaps(arguments.has("uncovered"), as_json, context.stop);
  if (asks) {
    if (!arguments.has("bits") && !arguments.has("k"))
      context.log.inform(
          fmt::format("the question is a scan to --k {}; `plan` says what a hunt has left", kDefaultLastK));
    show_coverage(
        ledger,
        {exponents.get(), depth, arguments.has("all-factors"), context.stop, arguments.has("skip-known")},
        gaps, arguments, context);
  } else {
    LedgerTotals totals;
    ledger.read_each([&](const LedgerEntry& entry) {
      const Standing standing = standing_of(entry);
      totals.add(entry, standing);
      if (standing.proved_status() != Status::NoFactor) return;
      for (const KRange& gap : gaps_of(entry)) gaps.add(entry.exponent, gap);
    });
    const std::vector<RunState> jobs = unfinished_runs(checkpoint_folder(arguments));
    gaps.print_after(as_json ? totals_as_json(totals, jobs) : describe_totals(totals, jobs));
  }
  ledger.throw_if_unsound();
  return 0;
}

const CommandRegistration kStatusCommand({
    .name = "status",
    .summary = "Shows the ledger's progress, and what is still uncovered",
    .operands = {.usage = "[FILE...]", .most = kAnyNumber},
    .description = "On its own, it counts the ledger's exponents by status and its survivors by depth, and "
                   "lists the gaps in their search and the tests and P-1 runs that are begun.\n"
                   "With the exponents or the depth of a scan, it says how much of that scan is done, and "
                   "how long the rest takes on the chosen devices. A "
                   "depth alone is asked of every exponent in the ledger. It works beside a running scan.",
    .examples = {"status", "status --range 138M:139M --bits 50", "status --bits 44 --uncovered"},
    .options = {exponent_options(),
                depth_options(),
                {"Status",
                 {{"all-factors", "",
                   "The question is for every factor in the range, not only the smallest."},
                  {"uncovered", "", "Print only the uncovered ranges, all of them, as CSV."},
                  {"skip-known", "", "The question is that of a scan with this option."},
                  {"checkpoints", "DIR", "Where to look for begun jobs. Default: beside the ledger."},
                  {"format", "text|jsonl", "Default: text."}}},
                ledger_file_options(),
                search_device_options()},
    .run = run_status,
});

}  // namespace
}  // namespace mersenne
