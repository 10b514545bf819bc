// The part of check_result() that covers the search through forms.
#pragma once

#include "core/search/check/result_check.h"

namespace mersenne {

// Adds the factors and near misses of the unit's runs to `checked`. Throws Fault with what it finds wrong.
void check_passes(const WorkUnit& unit, const SearchResult& result, CheckedUnit& checked);

}  // namespace mersenne
