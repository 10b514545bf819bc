// Long jobs as the user sees them.
#pragma once

#include <map>
#include <mutex>
#include <span>

#include "apps/progress.h"
#include "core/jobs/checked_run.h"
#include "core/primality/test_request.h"

namespace mersenne {

// "M756839 at iteration 1,200 on cuda:0, 14.2 us each"
std::string progress_text(const JobProgress& progress);
// With the time left.
std::string progress_line(const JobProgress& progress);

// Where tests run among other work: a line for each long one, now and then.
JobProgressHandler progress_lines(const Log& log);

// Where they are the whole job: one bar for all. Thread-safe.
class TestBar {
 public:
  TestBar(std::span<const TestRequest> requests, const Log& log);

  void show(const JobProgress& progress);
  void count_as_ended(const TestRequest& request);

 private:
  const size_t tests_;
  double total_effort_ = 0;

  std::mutex mutex_;
  std::map<u64, JobProgress> running_;
  size_t ended_ = 0;
  double ended_effort_ = 0;
  ProgressBar bar_;
};

}  // namespace mersenne
