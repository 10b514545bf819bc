// What makes a file a ledger: its header, its table and the checksum of a row.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/ledger/database.h"

namespace mersenne {

inline constexpr u32 kLedgerVersion = 2;

enum class LedgerAccess { Read, Write };

// Looks at the header before SQLite may touch the file, so a foreign one is never changed. Throws
// UsageError if the file is missing, is no ledger or is newer. Only a writer undoes an unfinished save.
std::unique_ptr<Database> open_ledger_file(const std::filesystem::path& path, LedgerAccess access,
                                           const RunContext& context);

// Makes an empty ledger in one step, so that no crash leaves half of one.
void create_ledger_file(const std::filesystem::path& path);

// Also if only its journal shows that it is one.
bool is_sqlite_file(const std::filesystem::path& path);

struct StoredBucket {
  u64 key = 0;
  std::shared_ptr<const std::string> bytes;
};

// Statements say rowid for the key: with one wrong letter in the table's definition, `key` is an empty
// column. There is no upper bound, since a damaged key could end the rows early without a sign.
inline constexpr std::string_view kRowsFromKey =
    "SELECT rowid, checksum, entries FROM buckets WHERE rowid >= ? ORDER BY rowid";
inline constexpr std::string_view kRowsBelowKey =
    "SELECT rowid, checksum, entries FROM buckets WHERE rowid < ? ORDER BY rowid DESC";

// Takes the key, checksum and entries from a statement's row. Nothing if they do not fit together.
std::optional<StoredBucket> sound_bucket_in(const Statement& row);

// In one transaction. An empty bucket loses its row.
void write_buckets(Database& database, const std::vector<StoredBucket>& buckets);

}  // namespace mersenne
