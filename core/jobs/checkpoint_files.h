// The two checkpoints of one test: FOLDER/M<p>.<method>, and the one before it with ".previous" appended.
#pragma once

#include <filesystem>
#include <optional>

#include "core/base/log.h"
#include "core/jobs/run_state.h"

namespace mersenne {

class CheckpointFiles {
 public:
  CheckpointFiles(const std::filesystem::path& folder, u64 exponent, std::string_view type);

  // The newest sound one. A damaged one is passed over with a notice. Throws UsageError for one that cannot
  // be opened or is of a newer version, as a save would replace it.
  std::optional<RunState> load(const Log& log);
  // At every moment a whole checkpoint is on disk. Throws Fault.
  void save(const RunState& state);
  bool exist() const;
  void discard(const Log& log) const;

 private:
  std::optional<RunState> load_from(const std::filesystem::path& path, const Log& log) const;

  u64 exponent_;
  std::string type_;
  std::filesystem::path newest_;
  std::filesystem::path previous_;
  bool newest_is_sound_ = false;
};

}  // namespace mersenne
