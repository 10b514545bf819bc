#include "core/ledger/bucket_source.h"

#include <fmt/format.h>

#include "core/base/stop.h"

namespace mersenne {

BucketSource::BucketSource(const std::filesystem::path& path, const RunContext& context)
    : path_(path), context_(context), database_(open_ledger_file(path, LedgerAccess::Read, context)) {}

BucketPage BucketSource::read_page(u64 first_key, u64 last_key) {
  constexpr std::chrono::milliseconds kPause{5};
  constexpr int kMostPauses = std::chrono::seconds(30) / kPause;
  // Copying is safe at any time, but most saves end sooner than a copy would.
  constexpr int kPausesBeforeCopy = std::chrono::milliseconds(250) / kPause;

  for (int pauses = 0; !copy_; ++pauses) {
    if (pauses == kMostPauses) {
      throw Fault(fmt::format("cannot read the ledger {}: its writer never pauses", path_.string()));
    }
    if (pauses > 0 && !sleep_unless_stopped(kPause, context_.stop)) throw Interrupted();
    const SaveState state = save_state_of(path_);
    if (!state.is_unfinished()) {
      if (auto page = read_if_undisturbed(state, first_key, last_key)) return std::move(*page);
    } else if (pauses > 0 && pauses % kPausesBeforeCopy == 0) {
      copy_ = RecoveredCopy::of(path_, state, context_);
    }
    database_.reset();  // its cache may hold pages of two saves
  }
  if (!database_) database_ = open_ledger_file(copy_->path(), LedgerAccess::Read, context_);
  return read_bucket_page(*database_, first_key, last_key);
}

std::optional<BucketPage> BucketSource::read_if_undisturbed(const SaveState& state, u64 first_key,
                                                            u64 last_key) {
  try {
    if (!database_) database_ = open_ledger_file(path_, LedgerAccess::Read, context_);
    BucketPage page = read_bucket_page(*database_, first_key, last_key);
    if (save_state_of(path_) == state) return page;
  } catch (const Fault&) {
    if (save_state_of(path_) == state) throw;
  }
  return std::nullopt;
}

}  // namespace mersenne
