// Which ledger a command uses: --db and --no-db.
#pragma once

#include <filesystem>
#include <optional>

#include "apps/arguments.h"

namespace mersenne {

inline constexpr const char* kDefaultLedger = "mersenne-scan.db";

OptionGroup ledger_options();       // --db and --no-db
OptionGroup ledger_file_options();  // --db, for commands that are about a ledger

// Nothing under --no-db.
std::optional<std::filesystem::path> ledger_path(const Arguments& arguments);

}  // namespace mersenne
