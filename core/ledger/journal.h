// What SQLite's rollback journal says of a ledger, for one who must not change either file.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "core/base/run_context.h"
#include "core/system/scratch_folder.h"

namespace mersenne {

std::filesystem::path journal_of(const std::filesystem::path& ledger);

// If a state and a later one are equal, no save began, ended or took over from another between them.
struct SaveState {
  std::string header;   // the ledger's, with its count of saves
  std::string journal;  // its header, with a random number; empty unless the ledger may be half written

  // The writer is at work, or it has died. Where locks are local to a node, nothing tells which.
  bool is_unfinished() const { return !journal.empty(); }
  bool operator==(const SaveState&) const = default;
};

// A file that cannot be read counts as empty.
SaveState save_state_of(const std::filesystem::path& ledger);

// A private copy of a ledger, with its unfinished save undone.
class RecoveredCopy {
 public:
  // Null if the ledger has left `state` by the time that it is copied. Throws Fault.
  static std::unique_ptr<RecoveredCopy> of(const std::filesystem::path& ledger, const SaveState& state,
                                           const RunContext& context);

  std::filesystem::path path() const { return folder_.path() / "ledger"; }

 private:
  ScratchFolder folder_;
};

}  // namespace mersenne
