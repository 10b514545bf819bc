#include "core/tools/bench/measure.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/counts.h"
#include "core/base/errors.h"
#include "core/io/output/row_writer.h"
#include "core/ledger/ledger.h"
#include "core/search/cpu/cpu_engine.h"
#include "core/search/pipeline/ghz_days.h"
#include "core/search/pipeline/scan.h"
#include "core/system/durable_file.h"
#include "core/system/scratch_folder.h"
#include "core/system/stop.h"
#include "core/tools/bench/search_log.h"

namespace mersenne::bench {
namespace {

constexpr double kSecondsPerDay = 86400;
// Of a steady measurement's length, run before it: clocks rise, units grow, and the engine tunes itself.
constexpr double kWarmUpShare = 0.4;

ScanSummary scan_in(const ScratchFolder& folder, ExponentSource& exponents, const Depth& depth,
                    const ScanRequest& request, ScanServices services) {
  Ledger ledger(folder.path() / "ledger.db");
  services.ledger = &ledger;
  AtomicFile results(folder.path() / "results.csv");
  RowWriter writer(ResultLayout::Csv, [&](std::string_view text) { results.write(text); });
  ScanSummary summary = run_scan(exponents, depth, writer, request, services);
  throw_if_stop_requested();
  results.commit();
  for (const EngineSummary& engine : summary.engines) {
    if (engine.failures > 0)
      throw Fault(fmt::format("{} failed {}", engine.name, counted(engine.failures, "check")));
  }
  return summary;
}

void write_csv(ExponentSource& exponents, const std::filesystem::path& path) {
  AtomicFile file(path);
  file.write("exponent\n");
  std::vector<InputExponent> batch(1 << 16);
  while (const size_t count = exponents.read(batch)) {
    throw_if_stop_requested();
    std::string text;
    for (const InputExponent& row : std::span(batch).first(count))
      text += std::to_string(row.exponent) + '\n';
    file.write(text);
  }
  file.commit();
}

}  // namespace

Measurement measure(const SteadyJob& job, const Rig& rig, double seconds) {
  const auto log = std::make_shared<SearchLog>();
  std::optional<Window> planned;
  const auto watch = [&](const ScanSummary& summary) {
    const double now = now_in_seconds();
    if (!planned && summary.k_searched > 0)
      planned = {now + kWarmUpShare * seconds, now + (1 + kWarmUpShare) * seconds};
    if (planned && now > planned->end) throw Interrupted();  // ends this scan alone
  };
  const ScanSummary summary = scan_in(
      ScratchFolder(), *exponents_from_range(job.exponent, job.runs_on ? 2 * job.exponent : job.exponent),
      Depth::of_bits(job.level - 1, job.level),
      {.all_factors = true, .kernel = rig.kernel, .threads = rig.threads},
      {.engines = {.chosen = with_log(rig.engines, log)}, .progress = watch});

  Window window = log->extent();
  if (planned && planned->start < window.end) window = {planned->start, std::min(planned->end, window.end)};
  if (window.seconds() <= 0) throw UsageError(fmt::format("{} leaves nothing to search", describe(job)));
  const double rate = log->k_within(window) / window.seconds();
  return {.work = describe(job),
          .seconds = window.seconds(),
          .k_per_second = rate,
          .ghz_days_per_day = rate * ghz_days_per_k(job.level) * kSecondsPerDay,
          .checked = counted(summary.residues_recomputed, "residue")};
}

Measurement measure(const ScanJob& job, const Rig& rig) {
  const ScratchFolder folder;
  auto exponents = exponents_from_range(job.first_exponent, job.last_exponent);
  if (job.from_csv) {
    const std::filesystem::path csv = folder.path() / "exponents.csv";
    write_csv(*exponents, csv);
    exponents = exponents_from_file(csv);
  }
  const Depth depth = job.bits != 0 ? Depth::of_bits(0, job.bits) : Depth::of_k(job.first_k, job.last_k);
  const double start = now_in_seconds();
  const ScanSummary summary =
      scan_in(folder, *exponents, depth, {.kernel = rig.kernel, .threads = job.one_core ? 1 : rig.threads},
              {.engines = {.chosen = job.one_core ? EngineList{make_cpu_engine(1)} : rig.engines}});
  const double seconds = now_in_seconds() - start;

  const u64 factored = summary.answered_as(Status::Factored);
  if (summary.exponents() != job.exponents || factored != job.factored) {
    throw Fault(fmt::format("{}: {} of {} were factored, where the answer is {} of {}", describe(job),
                            factored, summary.exponents(), job.factored, job.exponents));
  }
  return {.work = describe(job),
          .seconds = seconds,
          .k_per_second = summary.k_searched / seconds,
          .ghz_days_per_day = summary.ghz_days / seconds * kSecondsPerDay,
          .checked = fmt::format("{} of {} factored", grouped(factored), grouped(job.exponents))};
}

Measurement measure(const ProofJob& job, ProverSettings settings) {
  // The rate is taken between the first and the last report of progress, which leaves out the start-up.
  struct Mark {
    double time;
    u64 iteration;
  };
  std::vector<Mark> marks;
  const ScratchFolder folder;
  settings.checkpoint_folder = folder.path();
  settings.on_progress = [&](const ProofProgress& progress) {
    if (progress.iteration > 0) marks.push_back({now_in_seconds(), progress.iteration});
  };
  const double start = now_in_seconds();
  const Verdict verdict = Prover(settings).prove({job.exponent, ProofMethod::Prp, {}, job.iterations});
  if (marks.empty() || marks.back().iteration <= marks.front().iteration) {
    marks = {{start, 0}, {now_in_seconds(), job.iterations}};
  }

  if (verdict.res64 != job.res64) {
    throw Fault(fmt::format("{}: the residue is {:016X}, where the answer is {:016X}", describe(job),
                            verdict.res64.value_or(0), job.res64));
  }
  if (verdict.check_errors > 0)
    throw Fault(fmt::format("{} failed {}", describe(job), counted(verdict.check_errors, "check")));
  const double seconds = marks.back().time - marks.front().time;
  return {.work = describe(job),
          .seconds = seconds,
          .microseconds_per_iteration =
              1e6 * seconds / static_cast<double>(marks.back().iteration - marks.front().iteration),
          .checked = fmt::format("res64 {:016X}", job.res64)};
}

}  // namespace mersenne::bench
