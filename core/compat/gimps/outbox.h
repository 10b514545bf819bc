// Finished work on its way into results.json.txt and out of worktodo.txt. Two files cannot change in one
// step, so the intent is saved first, and each change is made in a way that may be repeated after a kill.
#pragma once

#include <filesystem>

#include "core/compat/gimps/worktodo.h"

namespace mersenne::gimps {

class Outbox {
 public:
  // Takes up what an earlier run left. Throws UsageError if that is damaged or of a newer version.
  explicit Outbox(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  bool empty() const { return results_.empty() && edits_.empty(); }
  bool has_results() const { return !results_.empty(); }
  const QueueEdits& edits() const { return edits_; }

  // In memory, until save().
  void add(std::string result);
  void add(std::string result, const std::string& key, std::optional<unsigned> new_low_bits);
  void edit(const std::string& key, std::optional<unsigned> new_low_bits);
  void save();

  // The caller holds the file's lock.
  void deliver_results(const std::filesystem::path& results_file);
  void forget_edits();

 private:
  std::filesystem::path path_;
  std::vector<std::string> results_;
  // The size of the results file before a delivery began: some of the results may stand there from here on.
  std::optional<u64> delivery_start_;
  QueueEdits edits_;
  bool saved_ = true;
};

}  // namespace mersenne::gimps
