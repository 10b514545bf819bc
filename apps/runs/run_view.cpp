#include "apps/runs/run_view.h"

#include <algorithm>
#include <map>

#include "apps/options/scanner.h"
#include "core/factoring/ecm/curve_batch.h"
#include "core/ledger/heartbeat.h"

namespace mersenne {
namespace {

// A job that has stopped is back at its checkpoint, but will go as fast as it did.
JobStatus saved_status(const RunState& saved, const JobStatus* last_seen) {
  JobStatus job{.exponent = saved.exponent, .kind = saved.type, .errors = saved.errors()};
  // ECM's checkpoint tells only of one stage of one batch, and is never a minute behind.
  if (saved.type == kCurvesRun) return last_seen != nullptr ? *last_seen : job;
  if (saved.length == 0) return job;
  job.share = static_cast<double>(saved.furthest().iteration) / static_cast<double>(saved.length);
  if (last_seen == nullptr) return job;
  job.device = last_seen->device;
  job.speed = last_seen->speed;
  if (last_seen->seconds_left && last_seen->share.value_or(1) < 1)
    job.seconds_left = *last_seen->seconds_left * (1 - *job.share) / (1 - last_seen->share.value_or(0));
  return job;
}

}  // namespace

RunView view_of_run(const std::filesystem::path& ledger, std::optional<std::filesystem::path> checkpoints,
                    const std::stop_token& stop) {
  const RunFile file = read_run_file(ledger);
  RunView view;
  std::map<std::pair<u64, std::string>, const JobStatus*> seen;
  if (file.latest_is_unfinished && !file.unfinished.empty()) {
    const StoredRun& run = file.unfinished.back();
    view.run = run;
    view.is_running = file.writer && file.writer->has_run && writer_lives(ledger, *file.writer, stop);
    if (!checkpoints && !run.checkpoints.empty()) checkpoints = run.checkpoints;
    for (const JobStatus& job : run.progress.jobs) {
      seen[{job.exponent, job.kind}] = &job;
      if (view.is_running || job.kind == "search") view.jobs.push_back(job);  // the ledger saves a search
    }
    if (view.is_running) view.unlisted_jobs = run.progress.running_jobs - run.progress.jobs.size();
  }
  for (const RunState& saved : unfinished_runs(checkpoints.value_or(checkpoint_folder_beside(ledger)))) {
    const auto last_seen = seen.extract({saved.exponent, saved.type});
    if (!last_seen || !view.is_running)
      view.jobs.push_back(saved_status(saved, last_seen ? last_seen.mapped() : nullptr));
  }
  std::ranges::stable_sort(view.jobs, {}, &JobStatus::exponent);
  return view;
}

}  // namespace mersenne
