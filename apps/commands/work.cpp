// `work`: a GIMPS queue, through the same pipeline, prover and ledger as every other command.
#include <fmt/core.h>

#include "apps/command.h"
#include "apps/console.h"
#include "apps/options/devices.h"
#include "apps/options/ledger.h"
#include "apps/options/proofs.h"
#include "apps/progress.h"
#include "core/base/errors.h"
#include "core/compat/gimps/worker.h"
#include "core/search/pipeline/scan.h"
#include "core/system/machine.h"

namespace mersenne {
namespace {

// Runs one batch after another on the same engines, so that a GPU starts once.
class QueueScanner {
 public:
  QueueScanner(const Arguments& arguments, Devices& devices, Ledger* ledger)
      : request_{.kernel = kernel_from(arguments), .threads = devices.threads()},
        engines_(devices.search_engines()),
        ledger_(ledger) {}

  ScanSummary scan(QuestionSource& questions, RowSink& sink, bool all_factors, const std::string& label) {
    ProgressBar bar(label, "k");
    ScanServices services{.engines = engines_, .ledger = ledger_};
    const auto opened = std::make_shared<EngineList>();  // after a stop, a driver may still be starting
    if (engines_.open_when_big) {
      services.engines.open_when_big = [opened, open = engines_.open_when_big] { return *opened = open(); };
    }
    services.progress = [&](const ScanSummary& so_far) {
      constexpr double kSecondsADay = 86'400;
      const double rate = so_far.seconds > 0 ? so_far.ghz_days / so_far.seconds * kSecondsADay : 0;
      bar.update({.work = so_far.k_searched,
                  .fraction = so_far.share_done,
                  .detail = fmt::format("{:.1f} GHz-days/day", rate)});
    };
    request_.all_factors = all_factors;
    ScanSummary summary = run_scan(questions, sink, request_, services);
    if (summary.interrupted && ledger_ != nullptr) ledger_->commit();
    if (summary.interrupted) return summary;
    if (!opened->empty()) {
      engines_.chosen.insert(engines_.chosen.end(), opened->begin(), opened->end());
      engines_.open_when_big = nullptr;
    }
    drop_retired(summary);
    return summary;
  }

 private:
  void drop_retired(const ScanSummary& summary) {
    for (const EngineSummary& used : summary.engines) {
      if (used.retired)
        std::erase_if(engines_.chosen, [&](const auto& engine) { return engine->name() == used.name; });
    }
  }

  ScanRequest request_;
  SearchEngines engines_;
  Ledger* ledger_;
};

void test_line(const gimps::Assignment& line, const gimps::KeepVerdict& keep, Proofs& proofs,
               Ledger* ledger) {
  const bool of_cofactor = !line.known_factors.empty();
  if (ledger != nullptr && !of_cofactor && line.type != gimps::WorkType::DoubleCheck) {
    return keep(proofs.prove(line.proof_request()), false);
  }
  // The ledger will not answer this line after a kill, so the checkpoints stay until the result is saved.
  Prover& prover = proofs.prover_for(line.exponent);
  const Verdict verdict = prover.prove(line.proof_request());
  if (ledger != nullptr && !of_cofactor) ledger->record_verdict(verdict);
  keep(verdict, prover.has_checkpoints(verdict));
  prover.discard_checkpoints(verdict);
}

int run_work(const Arguments& arguments) {
  gimps::WorkFolder folder(arguments.operands().empty() ? "." : arguments.operands().front());
  if (!folder.has_queue() && !arguments.has("wait")) {
    throw UsageError(
        fmt::format("there is no {}; --wait waits for one", (folder.path() / "worktodo.txt").string()));
  }
  const gimps::WorkSettings settings = gimps::read_work_settings(folder.path());
  const gimps::Reporter reporter{.program = std::string(kProgramName),
                                 .version = std::string(program_version()),
                                 .kernel = arguments.text("kernel").value_or("auto"),
                                 .details = arguments.text("device").value_or("auto"),
                                 .os = os_name(),
                                 .architecture = architecture(),
                                 .user = settings.user,
                                 .computer = settings.computer};
  Devices devices(arguments);
  const ProverSettings prover_settings = prover_settings_from(arguments);
  const auto ledger = open_ledger(arguments);
  Proofs proofs(prover_settings, devices, ledger.get());
  QueueScanner scanner(arguments, devices, ledger.get());

  const gimps::WorkServices services{
      .scan = std::bind_front(&QueueScanner::scan, &scanner),
      .prove = [&](const auto& line, const auto& keep) { test_line(line, keep, proofs, ledger.get()); },
      .tests_at_once =
          [&](u64 exponent) {
            const size_t gpus = exponent >= kSmallestGpuExponent ? devices.selection().gpus.size() : 0;
            return gpus > 0 ? static_cast<unsigned>(gpus) : devices.threads();
          },
      .announce = [](const std::string& words) { print(words + "\n"); }};
  const gimps::WorkTotals totals =
      gimps::run_work_queue(folder, settings, reporter, services, arguments.has("wait"));
  if (ledger != nullptr) ledger->commit();
  inform(
      fmt::format("no line is left to run: {}, {}, {:.2f} GHz-days of factoring; the queue was rewritten {}",
                  counted(totals.results, "result"), counted(totals.factors, "factor"), totals.ghz_days,
                  counted(folder.rewrites(), "time")));
  return 0;
}

const CommandRegistration kWorkCommand({
    .name = "work",
    .summary = "Runs a GIMPS worktodo.txt",
    .operands = {.usage = "[DIR]", .most = 1},
    .description =
        "Runs the Factor=, Test=, DoubleCheck= and PRP= lines of worktodo.txt in DIR, by default the current "
        "folder, and appends to results.json.txt there. Other lines are kept.\n"
        "It takes in worktodo.add, respects .lck files, and reads V5UserID, ComputerID, Stages and "
        "StopAfterFactor from mfaktc.ini.",
    .examples = {"work", "work ~/gimps --wait --device cuda"},
    .options = {{"Queue", {{"wait", "", "Keep watching an empty queue."}}},
                ledger_options(),
                checkpoint_options(),
                search_device_options()},
    .run = run_work,
});

}  // namespace
}  // namespace mersenne
