// Which ledger a command uses: --db and --no-db.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "apps/arguments.h"
#include "core/ledger/ledger.h"

namespace mersenne {

OptionGroup ledger_options();       // --db and --no-db
OptionGroup ledger_file_options();  // --db, for commands that are about a ledger

// Nothing, and null, under --no-db. Open it after the other options are read: bad usage then leaves no file.
std::optional<std::filesystem::path> ledger_path(const Arguments& arguments);
std::unique_ptr<Ledger> open_ledger(const Arguments& arguments);

}  // namespace mersenne
