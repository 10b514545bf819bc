// `status`: how far the ledger has come, or how much of one question it answers.
#include <fmt/format.h>

#include <utility>

#include "apps/command.h"
#include "apps/console.h"
#include "apps/options/depth.h"
#include "apps/options/exponents.h"
#include "apps/options/ledger.h"
#include "core/base/counts.h"
#include "core/tools/report/coverage.h"
#include "core/tools/report/entry_rows.h"
#include "core/tools/report/percent.h"
#include "core/tools/report/totals.h"

namespace mersenne {
namespace {

// Takes gaps as they come, and either prints them all as CSV or keeps the first few for a summary.
class GapListing {
 public:
  GapListing(bool as_csv, std::stop_token stop)
      : as_csv_(as_csv), stop_(std::move(stop)), text_(as_csv ? "exponent,k_from,k_to\n" : "") {}

  void add(u64 exponent, const KRange& gap) {
    if (as_csv_) {
      text_ += fmt::format("{},{},{}\n", exponent, gap.first.to_string(), gap.last.to_string());
      if (text_.size() >= kBlockBytes) print(std::exchange(text_, {}), stop_);
    } else if (++count_ <= kShown) {
      text_ += fmt::format("  {}: k from {} to {}\n", exponent, gap.first.to_string(), gap.last.to_string());
    }
  }

  void print_after(const std::string& summary) const {
    if (as_csv_) return print(text_, stop_);
    print(summary + text_, stop_);
    if (count_ > kShown)
      print(fmt::format("  and {} more; --uncovered lists them all\n", grouped(count_ - kShown)), stop_);
  }

 private:
  static constexpr u64 kShown = 10;
  static constexpr std::size_t kBlockBytes = 1 << 16;

  bool as_csv_;
  std::stop_token stop_;
  std::string text_;
  u64 count_ = 0;
};

std::string share_line(std::string_view label, u64 count, u64 whole, std::string_view remark = {}) {
  if (count == 0) return {};
  return fmt::format("  {:<10}{:>12}{:>8}{}{}\n", label, grouped(count), percent(count, whole),
                     remark.empty() ? "" : "  ", remark);
}

std::string describe_totals(const LedgerTotals& totals) {
  if (totals.exponents == 0) return "The ledger is empty.\n";
  const u64 survivors = totals.count_of(Status::NoFactor);
  std::string text = counted(totals.exponents, "exponent");
  text += totals.exponents == 1
              ? fmt::format(": {}\n", totals.first_exponent)
              : fmt::format(" from {} to {}\n", totals.first_exponent, totals.last_exponent);
  text += share_line("factored", totals.count_of(Status::Factored), totals.exponents,
                     counted(totals.factors, "factor"));
  text += share_line("composite", totals.count_of(Status::Composite), totals.exponents);
  text += share_line("prime", totals.count_of(Status::Prime), totals.exponents);
  text += share_line("no-factor", survivors, totals.exponents,
                     totals.probable_primes > 0 ? counted(totals.probable_primes, "probable prime") : "");
  if (totals.disputed > 0)
    text += counted(totals.disputed, "exponent") + " with results that contradict each other\n";

  if (!totals.survivors_by_depth.empty()) text += "Survivors by depth\n";
  for (const auto& [depth, count] : totals.survivors_by_depth) {
    text += share_line(fmt::format("2^{}", depth), count.all(), survivors,
                       count.with_gaps > 0 ? grouped(count.with_gaps) + " with gaps" : "");
  }
  if (const u64 absent = totals.absent_primes().value_or(0); absent > 0) {
    text += fmt::format("Uncovered: {} between the first and the last exponent\n", counted(absent, "prime"));
  }
  if (const u64 count = totals.survivors_with_gaps(); count > 0) {
    text += fmt::format("Uncovered: gaps in the search of {}\n", counted(count, "survivor"));
  }
  return text;
}

std::string describe_coverage(const Coverage& coverage) {
  const u64 exponents = coverage.exponents();
  std::string text = counted(exponents, "exponent") + " in the question\n";
  text += share_line("finished", coverage.finished, exponents, grouped(coverage.factored) + " factored");
  text += share_line("begun", coverage.begun, exponents);
  text += share_line("untouched", coverage.untouched, exponents);
  if (coverage.finished == exponents) return text + "Nothing is uncovered.\n";
  return text + fmt::format("Uncovered: {}k, or {} of the search\n", with_prefix(coverage.uncovered_k),
                            percent(coverage.uncovered_k, coverage.needed_k));
}

int run_status(const Arguments& arguments, const RunContext& context) {
  const bool asks = names_exponents(arguments) || arguments.has("bits") || arguments.has("k") ||
                    arguments.has("all-factors");
  const Depth depth = depth_from(arguments);
  const auto exponents = names_exponents(arguments) ? exponents_from(arguments, depth, context) : nullptr;
  LedgerReader ledger(*ledger_path(arguments), context);

  GapListing gaps(arguments.has("uncovered"), context.stop);
  if (asks) {
    const Coverage coverage =
        find_coverage(ledger, {exponents.get(), depth, arguments.has("all-factors"), context.stop},
                      [&](u64 exponent, const KRange& gap) { gaps.add(exponent, gap); });
    gaps.print_after(describe_coverage(coverage));
  } else {
    LedgerTotals totals;
    ledger.read_each([&](const LedgerEntry& entry) {
      totals.add(entry);
      if (status_of(entry) != Status::NoFactor) return;
      for (const KRange& gap : gaps_of(entry)) gaps.add(entry.exponent, gap);
    });
    gaps.print_after(describe_totals(totals));
  }
  ledger.throw_if_unsound();
  return 0;
}

const CommandRegistration kStatusCommand({
    .name = "status",
    .summary = "Shows the ledger's progress, and what is still uncovered",
    .operands = {.usage = "[FILE...]", .most = kAnyNumber},
    .description = "On its own, it counts the ledger's exponents by status and its survivors by depth, and "
                   "lists the gaps in their search.\n"
                   "With the exponents or the depth of a scan, it says how much of that scan is done. A "
                   "depth alone is asked of every exponent in the ledger. It works beside a running scan.",
    .examples = {"status", "status --range 138M:139M --bits 50", "status --bits 44 --uncovered"},
    .options = {exponent_options(),
                depth_options(),
                {"Status",
                 {{"all-factors", "",
                   "The question is for every factor in the range, not only the smallest."},
                  {"uncovered", "", "Print only the uncovered ranges, all of them, as CSV."}}},
                ledger_file_options()},
    .run = run_status,
});

}  // namespace
}  // namespace mersenne
