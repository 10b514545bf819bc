#pragma once

#include "core/system/file.h"

namespace mersenne {

// Whether read_some() would return without waiting for a writer.
bool can_read_now(const File& file);

}  // namespace mersenne
