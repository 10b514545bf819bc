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

// Fills lines that start at column `indent`; the caller has already reached it on the first.
std::string wrapped(std::string_view paragraph, size_t indent = 0);

// A term and its meaning, side by side.
std::string help_entry(std::string_view term, std::string_view meaning, size_t meaning_column);

}  // namespace mersenne
