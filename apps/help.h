// The text of --help, made from the registry of commands.
#pragma once

#include <string>

#include "apps/command.h"

namespace mersenne {

std::string version_line();
std::string program_help();

// "mersenne-scan scan [FILE...] [OPTION...]"
std::string usage_of(const Command& command);
std::string help_for(const Command& command);
std::string help_for(const std::vector<OptionGroup>& groups, char before_value);

// Fills lines that start at column `indent`; the caller has already reached it on the first.
std::string wrapped(std::string_view paragraph, size_t indent = 0);

}  // namespace mersenne
