// The keys of mfaktc.ini that name the files or change what is reported. Its other keys tune that program,
// and are ignored.
#pragma once

#include <filesystem>
#include <string>

namespace mersenne::gimps {

enum class AfterFactor { GoOn, FinishLevel, StopAtOnce };

// In the folder, unless they are absolute.
struct WorkFiles {
  std::filesystem::path worktodo = "worktodo.txt";
  std::filesystem::path results = "results.json.txt";
};

struct WorkSettings {
  std::string user;
  std::string computer;
  WorkFiles files;
  bool stages = true;  // a result for each bit level
  AfterFactor after_factor = AfterFactor::FinishLevel;
};

// From mfaktc.ini, or else mfakto.ini, if the folder has one. Throws UsageError for a value out of range.
WorkSettings read_work_settings(const std::filesystem::path& folder);

}  // namespace mersenne::gimps
