// The questions that a ledger has answered, for a recheck of all of it.
#pragma once

#include <filesystem>

#include "core/base/run_context.h"
#include "core/search/pipeline/question.h"

namespace mersenne {

// One for each searched range, ascending. With a depth, only the part within it. Throws as LedgerReader does.
std::unique_ptr<QuestionSource> questions_in_ledger(const std::filesystem::path& path,
                                                    const std::optional<Depth>& depth,
                                                    const RunContext& context);

}  // namespace mersenne
