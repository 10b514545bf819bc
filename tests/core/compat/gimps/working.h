// Works through a folder's queue with made-up results.
#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include "core/compat/gimps/work_folder.h"
#include "tests/support/files.h"

namespace mersenne::gimps {

inline std::vector<Assignment> all_queued(WorkFolder& work) {
  return work.upcoming([](const Assignment&) { return WorkFolder::Choice::Take; });
}

// Gives each line's result a level at a time. The process id stands for a timestamp, which a rerun changes.
inline void finish_what_is_queued(WorkFolder& work) {
  for (const Assignment& line : all_queued(work)) {
    const unsigned next = line.low_bits + 1;
    work.finish(line, fmt::format("{} {} by {}", line.exponent, line.low_bits, getpid()),
                next < line.high_bits ? std::optional(next) : std::nullopt);
  }
}

inline void work_through(const TemporaryFolder& folder) {
  WorkFolder work(folder.path(), {});
  for (int round = 0; round < 4; ++round) {
    work.synchronise();
    finish_what_is_queued(work);
  }
}

inline std::vector<std::string> results_in(const TemporaryFolder& folder) {
  std::vector<std::string> lines = lines_of(folder.read("results.json.txt"));
  for (std::string& line : lines) line = line.substr(0, line.find(" by "));
  return lines;
}

}  // namespace mersenne::gimps
