// A reader's hold on a ledger file. It never writes there, and does not rely on locks, which on a cluster may
// not reach the writer's node.
#pragma once

#include "core/ledger/bucket_pages.h"
#include "core/ledger/journal.h"

namespace mersenne {

class BucketSource {
 public:
  // Throws as open_ledger_file() does.
  BucketSource(const std::filesystem::path& path, const RunContext& context);

  // As read_bucket_page(), of a finished save.
  BucketPage read_page(u64 first_key, u64 last_key);

 private:
  std::optional<BucketPage> read_if_undisturbed(const SaveState& state, u64 first_key, u64 last_key);

  std::filesystem::path path_;
  RunContext context_;
  std::unique_ptr<RecoveredCopy> copy_;  // once there is one, it is read instead
  std::unique_ptr<Database> database_;
};

}  // namespace mersenne
