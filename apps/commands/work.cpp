// `work`: a GIMPS queue, through the same scanner as every other command.
#include <fmt/format.h>

#include "apps/command.h"
#include "apps/console.h"
#include "apps/options/devices.h"
#include "apps/options/ledger.h"
#include "apps/options/output.h"
#include "apps/options/scanner.h"
#include "apps/progress.h"
#include "apps/runs/job_progress.h"
#include "core/base/errors.h"
#include "core/compat/gimps/worker.h"
#include "core/search/pipeline/scan.h"
#include "core/system/machine.h"

namespace mersenne {
namespace {

ScanProgressHandler batch_bar(const std::string& label, const Log& log) {
  return [bar = std::make_shared<ProgressBar>(label, "k", log)](const ScanSummary& so_far) {
    constexpr double kSecondsADay = 86'400;
    const double rate = so_far.seconds > 0 ? so_far.ghz_days / so_far.seconds * kSecondsADay : 0;
    bar->update({.work = so_far.k_searched,
                 .fraction = so_far.share_done,
                 .detail = fmt::format("{:.1f} GHz-days/day", rate)});
  };
}

// So that its work resumes from any folder.
Arguments with_the_ledger_in(const std::filesystem::path& folder, const Arguments& arguments,
                             const Log& log) {
  if (arguments.has("db") || arguments.has("no-db") || arguments.operands().empty()) return arguments;
  const std::filesystem::path ledger = folder / kDefaultLedger;
  std::error_code ignored;
  if (is_directory(folder, ignored) && !exists(ledger, ignored) &&
      std::filesystem::exists(kDefaultLedger, ignored))
    log.notice(fmt::format(
        "a new ledger starts at {}; to go on with the work that is saved in this folder, give --db {}",
        ledger.string(), kDefaultLedger));
  return arguments.with("db", ledger.string());
}

int run_work(const Arguments& given, const RunContext& context) {
  const std::filesystem::path path = given.operands().empty() ? "." : given.operands().front();
  const Arguments arguments = with_the_ledger_in(path, given, context.log);
  gimps::WorkSettings settings = gimps::read_work_settings(path);
  if (const auto file = arguments.text("worktodo")) settings.files.worktodo = *file;
  if (const auto file = arguments.text("results")) settings.files.results = *file;
  gimps::WorkFolder folder(path, context.log, settings.files);
  refuse_to_destroy(folder.results_path(), "the results file", arguments);
  if (!folder.has_queue() && !arguments.has("wait"))
    throw UsageError(fmt::format("there is no {}; --wait waits for one", folder.queue_path().string()));
  const gimps::Reporter reporter{.program = std::string(kProgramName),
                                 .version = std::string(program_version()),
                                 .kernel = arguments.text("kernel").value_or("auto"),
                                 .details = arguments.text("device").value_or("auto"),
                                 .os = os_name(),
                                 .architecture = architecture(),
                                 .user = settings.user,
                                 .computer = settings.computer};
  Scanner scanner(scanner_settings_from(arguments, context), context);

  const gimps::WorkObserver observer{
      .on_batch = [&](auto /*lines*/, const std::string& label) { return batch_bar(label, context.log); },
      .on_job_progress = progress_lines(context.log),
      .announce = [&](const std::string& words) { print(words + "\n", context.stop); }};
  const gimps::WorkTotals totals = gimps::run_work_queue(
      scanner, folder,
      {settings, reporter, kernel_from(arguments), arguments.has("wait"), sieve_from(arguments)}, observer);
  scanner.finish();
  context.log.inform(
      fmt::format("no line is left to run: {}, {}, {:.2f} GHz-days of factoring; the queue was rewritten {}",
                  counted(totals.results, "result"), counted(totals.factors, "factor"), totals.ghz_days,
                  counted(folder.rewrites(), "time")));
  return 0;
}

const CommandRegistration kWorkCommand({
    .name = "work",
    .summary = "Runs a GIMPS worktodo.txt",
    .operands = {.usage = "[DIR]", .most = 1},
    .description = "Runs the Factor=, Pminus1=, PFactor=, Test=, DoubleCheck=, PRP=, PRPDC= and Cert= lines "
                   "of worktodo.txt in DIR, by "
                   "default the current folder, and appends to results.json.txt there. Other lines are kept. "
                   "PRP proofs go into proof/, and the ledger and the checkpoints are kept there too.\n"
                   "It takes in worktodo.add, respects .lck files, and reads V5UserID, ComputerID, Stages, "
                   "StopAfterFactor, WorkFile and "
                   "JSONResultsFile from mfaktc.ini.",
    .examples = {"work", "work ~/gimps --wait --device cuda"},
    .options = {{"Queue",
                 {{"wait", "", "Keep watching an empty queue."},
                  {"worktodo", "FILE", "The queue, in DIR. Default: worktodo.txt."},
                  {"results", "FILE", "The results, in DIR. Default: results.json.txt."}}},
                ledger_options(),
                checkpoint_options(),
                search_device_options()},
    .run = run_work,
});

}  // namespace
}  // namespace mersenne
