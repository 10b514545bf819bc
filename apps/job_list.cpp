#include "apps/job_list.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/counts.h"

namespace mersenne {

void JobList::expect(u64 exponent, double effort) {
  Open& open = open_[exponent];
  if (open.count++ == 0) open.effort = effort;
  effort_ += open.effort;
  ++count_;
}

void JobList::end(u64 exponent) {
  const auto found = open_.find(exponent);
  if (found == open_.end()) return;
  Open& open = found->second;
  effort_done_ += open.effort * (1 - std::exchange(open.share, 0));
  ++ended_;
  if (--open.count == 0) open_.erase(found);
}

ProgressState JobList::state(std::span<const JobProgress> running) {
  ProgressState state;
  for (const JobProgress& job : running) {
    const auto found = open_.find(job.exponent);
    if (found == open_.end() || (!job.job_share && !job.stage.empty())) continue;  // such as a proof's check
    Open& open = found->second;
    const double share = job.job_share.value_or(job.share());
    effort_done_ += open.effort * (share - std::exchange(open.share, share));
    // A job that a factor ended early counts as done, which overstates the list's pace.
    if (job.job_share && ended_ > 0)
      state.seconds_left = std::max(state.seconds_left.value_or(0), job.seconds_left());
    if (job.job_share || open.effort == 0) continue;
    // The largest test may still be waiting. At this one's pace, it needs so long.
    const Open& largest = open_.rbegin()->second;
    const double whole = job.seconds_per_iteration * static_cast<double>(job.last_iteration);
    state.seconds_left = largest.share > 0 ? job.seconds_left() : whole * largest.effort / open.effort;
  }
  if (effort_ > 0) state.share = effort_done_ / effort_;
  if (count_ > 1) state.detail = fmt::format("{} of {} done", grouped(ended_), grouped(count_));
  return state;
}

}  // namespace mersenne
