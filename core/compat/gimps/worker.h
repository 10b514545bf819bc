// Works through a folder's queue from the top. Neighbouring Factor lines go through the scan pipeline
// together, a level of each at a time; neighbouring primality tests run side by side.
#pragma once

#include <functional>

#include "core/compat/gimps/result_lines.h"
#include "core/compat/gimps/settings.h"
#include "core/compat/gimps/work_folder.h"
#include "core/search/pipeline/question.h"
#include "core/search/pipeline/scan_summary.h"

namespace mersenne::gimps {

// With `at_once` the result is on disk on return, so that the test's checkpoints may go.
using KeepVerdict = std::function<void(const Verdict& verdict, bool at_once)>;

struct WorkServices {
  // Runs the pipeline over the questions. `label` names them for a progress bar.
  std::function<ScanSummary(QuestionSource& questions, RowSink& sink, bool all_factors,
                            const std::string& label)>
      scan;
  // Runs a line's test, and gives the verdict to `keep`. Thread-safe.
  std::function<void(const Assignment& line, const KeepVerdict& keep)> prove;
  // How many tests of this size the devices can run at once.
  std::function<unsigned(u64 exponent)> tests_at_once;
  // Hears of each result in words, from any thread.
  std::function<void(const std::string&)> announce;
};

struct WorkTotals {
  u64 results = 0;
  u64 factors = 0;
  double ghz_days = 0;  // of trial factoring
};

// Until the queue has nothing to run or, with `wait`, until a stop. However it ends, finished work is
// delivered or left in the outbox. Throws Interrupted on a stop, and what the services throw.
WorkTotals run_work_queue(WorkFolder& folder, const WorkSettings& settings, const Reporter& reporter,
                          const WorkServices& services, bool wait);

}  // namespace mersenne::gimps
