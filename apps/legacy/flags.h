// EvenPerfectBitScanner's flags: `--name=value` in any letter case, where the last occurrence wins.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "apps/arguments.h"

namespace mersenne {

// Whether this first argument selects that program's command line.
bool is_legacy_flag(std::string_view word);

// With their dashes, and with their other names.
std::vector<std::string> legacy_flag_names();

// Each value is stored under its flag's main name, and a choice in lower case.
Arguments parse_legacy_flags(const std::vector<std::string>& words);

// Those of the given flags that are accepted only for the sake of old scripts, with their dashes.
std::vector<std::string> flags_without_effect(const Arguments& flags);

std::string legacy_help();

}  // namespace mersenne
