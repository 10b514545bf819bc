// Splits one scan among processes that never talk to each other: each reads the whole input, and keeps its
// share by a rule that depends on the input alone.
#pragma once

#include <memory>

#include "core/search/pipeline/question.h"

namespace mersenne {

inline constexpr u64 kMostShards = 100'000;

struct Shard {
  u64 index = 0;  // below count
  u64 count = 1;  // at most kMostShards
};

// `questions` must outlive the result. With `may_cut`, a short list is shared by cutting each range of k.
std::unique_ptr<QuestionSource> share_of(QuestionSource& questions, Shard shard, bool may_cut);

}  // namespace mersenne
