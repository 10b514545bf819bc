#include "apps/runs/watched_scan.h"

#include <fmt/format.h>

#include "apps/console.h"
#include "apps/runs/gimps_notices.h"
#include "core/base/errors.h"
#include "core/search/pipeline/cost.h"

namespace mersenne {
namespace {

std::string headline(const ScanSummary& summary) {
  std::string text =
      fmt::format("{} in {}", counted(summary.exponents(), "exponent"), duration_text(summary.seconds));
  std::string_view separator = ": ";
  for (size_t index = 0; index < kStatusCount; ++index) {
    const auto status = static_cast<Status>(index);
    if (summary.answered_as(status) == 0) continue;
    text += fmt::format("{}{} {}", separator, grouped(summary.answered_as(status)), name_of(status));
    if (status == Status::Factored && summary.factors > summary.answered_as(status)) {
      text += fmt::format(" ({})", counted(summary.factors, "factor"));
    }
    separator = ", ";
  }
  return text;
}

std::string search_account(const ScanSummary& summary) {
  if (summary.k_searched == 0) return "nothing searched";
  std::string text = fmt::format("{}values of k at {}k/s", with_prefix(summary.k_searched),
                                 with_prefix(summary.k_searched / summary.seconds));
  if (summary.ghz_days >= 0.01) text += fmt::format(", {:.2f} GHz-days", summary.ghz_days);
  return text;
}

std::string engine_account(const EngineSummary& engine) {
  std::string text = fmt::format("{}values of k in {} of work", with_prefix(engine.k_searched),
                                 counted(engine.units, "unit"));
  if (engine.failures > 0) text += fmt::format(", {} failed", grouped(engine.failures));
  return engine.retired ? text + ", then retired from the run" : text;
}

std::string summary_text(const ScanSummary& summary, const ScanRequest& request, const ScanOptions& options) {
  std::string text = headline(summary);
  const auto stage = [&](std::string_view name, const std::string& account) {
    text += fmt::format("\n  {:<10} {}", name, account);
  };
  stage("input", fmt::format("{} tested on {} for whether p itself is prime",
                             counted(summary.exponents_tested, "exponent"), summary.primality_device));
  if (summary.k_from_ledger > 0)
    stage("ledger", with_prefix(summary.k_from_ledger) + "values of k known from earlier runs");
  if (request.cycles_limit > 0) {
    stage("cycles", fmt::format("{} up to {} found on {}, {} of them for this scan",
                                counted(summary.cycle_divisors, "divisor"), grouped(request.cycles_limit),
                                summary.cycles_device, grouped(summary.cycle_factors)));
  }
  stage("search", search_account(summary));
  for (const EngineSummary& engine : summary.engines) stage("  " + engine.name, engine_account(engine));
  if (summary.k_searched > 0) {
    stage("checks", fmt::format("{} recomputed by GMP, {} of the sieve made again",
                                counted(summary.residues_recomputed, "residue"),
                                counted(summary.segments_resieved, "segment")));
  }
  if (request.confirm_order) {
    stage("orders",
          fmt::format("{} confirmed on {}", counted(summary.orders_confirmed, "hit"), summary.orders_device));
  }
  if (options.prove)
    stage("proofs", counted(summary.proofs, "survivor") +
                        (options.method == TestMethod::Prp ? " sent to PRP" : " sent to Lucas-Lehmer"));
  return text;
}

class AnnouncingSink : public RowSink {
 public:
  AnnouncingSink(RowSink& sink, Log log) : sink_(sink), log_(std::move(log)) {}

  void write(std::span<const Row> rows) override {
    for (const Row& row : rows) {
      if (row.status == Status::Prime || row.status == Status::ProbablePrime)
        announce_prime(row.exponent, row.status == Status::Prime, log_);
    }
    sink_.write(rows);
  }
  bool amend(const Row& factor) override { return sink_.amend(factor); }

 private:
  RowSink& sink_;
  const Log log_;
};

}  // namespace

ProgressState search_state(const ScanSummary& summary) {
  return {.stage = "search",
          .exponent = summary.exponent,
          .work = summary.k_searched,
          .unit = "k",
          .failed_checks = summary.failed_units()};
}

ScanSummary run_watched_scan(Scanner& scanner, QuestionSource& questions, RowSink& sink,
                             const ScanRequest& request, const ScanOptions& options, const ScanSize* size) {
  const Log& log = scanner.context().log;
  Progress& progress = command_progress();
  ScanPace pace(scanner.devices().threads());
  ScanOptions watched = options;
  watched.on_job_progress = progress.job_handler();
  watched.on_progress = [&](const ScanSummary& summary) {
    ProgressState state = search_state(summary);
    state.share = summary.share_done;
    pace.note(summary);
    if (size != nullptr && size->is_known()) {
      double done = summary.cost_done;
      for (const JobProgress& test : progress.jobs().running())
        done += test.share() * full_proof_cost(test.exponent);
      state.share = std::min(1.0, done / size->cost());
      if (summary.k_from_ledger == 0 && !request.all_factors && !options.prove)
        state.seconds_left = pace.seconds_for(size->work_left(summary));
    }
    state.detail = fmt::format("{} done, {} factored", grouped(summary.exponents()),
                               grouped(summary.answered_as(Status::Factored)));
    progress.update(std::move(state));
  };
  AnnouncingSink announcing(sink, log);
  ScanSummary summary = scanner.scan(questions, announcing, request, watched);
  progress.clear();
  log.inform(summary_text(summary, request, options));
  if (summary.interrupted) throw Interrupted();
  return summary;
}

}  // namespace mersenne
