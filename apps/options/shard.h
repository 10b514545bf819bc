// One share of a job: --shard.
#pragma once

#include "apps/arguments.h"
#include "core/search/pipeline/shard.h"

namespace mersenne {

Option shard_option();

Shard shard_from(const Arguments& arguments);

}  // namespace mersenne
