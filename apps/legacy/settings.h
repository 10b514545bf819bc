// From EvenPerfectBitScanner's flags to what they ask for.
#pragma once

#include "apps/arguments.h"
#include "core/compat/legacy/legacy_settings.h"

namespace mersenne {

// Throws UsageError for a bad value, and reads the blacklist.
LegacySettings legacy_settings_from(const Arguments& flags, const RunContext& context);

}  // namespace mersenne
