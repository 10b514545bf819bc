#include "core/ledger/ledger_file.h"

#include <fmt/core.h>

#include <array>

#include "core/base/checksum.h"
#include "core/ledger/bucket.h"
#include "core/system/durable_file.h"
#include "core/system/file_lock.h"

namespace mersenne {
namespace {

using namespace std::string_view_literals;

constexpr u32 kApplicationId = 0x4D53634E;  // "MScN"
constexpr std::string_view kSqliteMagic = "SQLite format 3\0"sv;

struct FileHeader {
  bool is_sqlite = false;
  u32 version = 0;
  u32 application_id = 0;
};

FileHeader read_header(File& file) {
  std::array<char, 100> bytes{};
  file.read_some(bytes);
  const auto big_endian_at = [&](std::size_t offset) {
    u32 value = 0;
    for (std::size_t i = 0; i < 4; ++i) value = value << 8 | static_cast<u8>(bytes[offset + i]);
    return value;
  };
  return {std::string_view(bytes.data(), kSqliteMagic.size()) == kSqliteMagic, big_endian_at(60),
          big_endian_at(68)};
}

Database::Mode identify(const std::filesystem::path& path, LedgerAccess access) {
  const auto no_ledger = [&](std::string_view cause) {
    return UsageError(fmt::format("{} is not a ledger: {}", path.native(), cause));
  };
  std::error_code error;
  if (!std::filesystem::exists(path, error) && !error) {
    throw UsageError(fmt::format("there is no ledger at {}", path.native()));
  }
  File file = File::open_to_read(path);
  if (!file.is_regular()) throw no_ledger("it is not a regular file");
  if (std::filesystem::is_empty(path, error)) throw no_ledger("it is empty");
  const FileHeader header = read_header(file);
  if (!header.is_sqlite) throw no_ledger("it is no SQLite database");
  if (header.application_id != kApplicationId || header.version == 0) {
    throw no_ledger("it is another program's database");
  }
  if (header.version > kLedgerVersion) {
    throw UsageError(fmt::format(
        "{} is a ledger of version {}, and this program knows version {}: use a newer mersenne-scan",
        path.native(), header.version, kLedgerVersion));
  }
  if (supports_record_locks(file)) return Database::Mode::Locking;
  return access == LedgerAccess::Write ? Database::Mode::UnlockedWriter : Database::Mode::UnlockedReader;
}

// It covers the key, so a row that lands under another key cannot vouch for other exponents.
u32 bucket_checksum(u64 key, std::string_view bytes) {
  std::array<char, 8> key_bytes{};
  for (std::size_t i = 0; i < key_bytes.size(); ++i) key_bytes[i] = static_cast<char>(key >> 8 * i);
  return crc32_of(bytes, crc32_of({key_bytes.data(), key_bytes.size()}));
}

}  // namespace

bool has_sqlite_header(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;  // reading would eat a pipe's bytes
  File file = File::open_to_read(path);
  return read_header(file).is_sqlite;
}

std::unique_ptr<Database> open_ledger_file(const std::filesystem::path& path, LedgerAccess access,
                                           const RunContext& context) {
  // In an absolute path, SQLite gives no meaning to ":memory:" or "file:".
  auto database =
      std::make_unique<Database>(std::filesystem::absolute(path), path, identify(path, access), context);
  if (access == LedgerAccess::Read) {
    // With writable_schema, SQLite reads what is left of a file that was cut short.
    database->execute("PRAGMA query_only = ON; PRAGMA writable_schema = ON");
  } else {
    // A rollback journal, unlike WAL, works on network file systems. EXTRA also syncs the journal's removal.
    database->execute("PRAGMA journal_mode = DELETE; PRAGMA synchronous = EXTRA; PRAGMA secure_delete = OFF");
  }
  database->execute("PRAGMA cell_size_check = ON; PRAGMA trusted_schema = OFF");
  return database;
}

void create_ledger_file(const std::filesystem::path& path) {
  Database model("model", path, Database::Mode::Memory, {});
  model.execute(fmt::format(
      "PRAGMA page_size = 8192; PRAGMA application_id = {}; PRAGMA user_version = {};"
      "CREATE TABLE buckets (key INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, entries BLOB NOT NULL)",
      kApplicationId, kLedgerVersion));
  // The journal of a deleted ledger would be played into this one.
  std::error_code ignored;
  std::filesystem::remove(follow_links(path).native() + "-journal", ignored);
  write_file_atomically(path, model.image());
}

std::optional<StoredBucket> sound_bucket_in(const Statement& row) {
  const u64 key = row.number(0);
  const std::string_view bytes = row.bytes(2);
  if (bytes.empty() || row.number(1) != bucket_checksum(key, bytes) || !is_well_formed_bucket(key, bytes)) {
    return std::nullopt;
  }
  return StoredBucket{key, std::make_shared<const std::string>(bytes)};
}

void write_buckets(Database& database, const std::vector<StoredBucket>& buckets) {
  Statement replace(database, "INSERT OR REPLACE INTO buckets (rowid, checksum, entries) VALUES (?, ?, ?)");
  Statement remove(database, "DELETE FROM buckets WHERE rowid = ?");
  try {
    database.execute("BEGIN");
    for (const auto& [key, bytes] : buckets) {
      Statement& statement = bytes->empty() ? remove : replace;
      statement.bind(1, key);
      if (!bytes->empty()) {
        statement.bind(2, bucket_checksum(key, *bytes));
        statement.bind(3, *bytes);
      }
      statement.step();
    }
    database.execute("COMMIT");
  } catch (...) {
    database.roll_back();
    throw;
  }
}

}  // namespace mersenne
