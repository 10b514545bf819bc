#include "core/jobs/checkpoint_files.h"

#include <fmt/format.h>

#include <tuple>

#include "core/base/errors.h"
#include "core/jobs/checkpoint_format.h"
#include "core/system/durable_file.h"

namespace mersenne {

CheckpointFiles::CheckpointFiles(const std::filesystem::path& folder, u64 exponent, std::string_view type)
    : exponent_(exponent),
      type_(type),
      newest_(folder / fmt::format("M{}.{}", exponent, type)),
      previous_(newest_.string() + ".previous") {}

std::optional<RunState> CheckpointFiles::load(const Log& log) {
  std::optional<RunState> state = load_from(newest_, log);
  newest_is_sound_ = state.has_value();
  return state ? std::move(state) : load_from(previous_, log);
}

std::optional<RunState> CheckpointFiles::load_from(const std::filesystem::path& path, const Log& log) const {
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored)) return std::nullopt;
  std::optional<RunState> state = decode_checkpoint(read_file(path), path.string());
  if (state && state->exponent == exponent_ && state->type == type_) return state;
  log.notice(fmt::format("the checkpoint {} {}, and is passed over", path.string(),
                         state ? "belongs to another test" : "is damaged"));
  return std::nullopt;
}

void CheckpointFiles::save(const RunState& state) {
  std::error_code ignored;  // where these fail, so does the writing, which says why
  if (std::filesystem::create_directories(newest_.parent_path(), ignored)) {
    sync_folder_of(newest_.parent_path());
  }
  try {
    AtomicFile file(newest_);
    file.write(encode_checkpoint(state));
    if (std::exchange(newest_is_sound_, false)) std::ignore = rename_file(newest_, previous_);
    file.commit(AtomicFile::IfHeld::DropDraft);
  } catch (const UsageError& error) {
    throw Fault(error.what());
  }
  newest_is_sound_ = true;
}

bool CheckpointFiles::exist() const {
  std::error_code ignored;
  return std::filesystem::exists(newest_, ignored) || std::filesystem::exists(previous_, ignored);
}

void CheckpointFiles::discard(const Log& log) const { discard_files({previous_, newest_}, log); }

}  // namespace mersenne
