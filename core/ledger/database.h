// Owning handles for the little of SQLite that the ledger uses. Errors become messages that say what to do.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/errors.h"
#include "core/base/integers.h"
#include "core/base/run_context.h"

struct sqlite3;
struct sqlite3_stmt;

namespace mersenne {

class DamagedDatabase : public Fault {
 public:
  using Fault::Fault;
};

// Absolute and with no links, as SQLite takes it. Throws UsageError if that is too long for SQLite.
std::filesystem::path database_path(const std::filesystem::path& path);

// For one thread at a time. Everything throws DamagedDatabase or Fault.
class Database {
 public:
  enum class Mode {
    Writer,          // falls back to reading if the file is write-protected
    Reader,          // cannot play a journal back, and throws Fault if one needs it
    UnlockedWriter,  // these two are for file systems without locks
    UnlockedReader,
    Memory,
  };

  // Never creates the file. The name is for messages.
  Database(const std::filesystem::path& path, std::string name, Mode mode, RunContext context);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  bool is_read_only() const;
  void execute(const std::string& sql);
  void roll_back() noexcept;
  // The bytes of a file with this content.
  std::string image();

 private:
  friend class Statement;

  static int on_busy(void* database, int waits);
  int check(int status) const;

  std::string name_;
  RunContext context_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

class Statement {
 public:
  Statement(Database& database, std::string_view sql);

  // Parameters count from 1. Bound bytes must outlive the run.
  void bind(int parameter, u64 value);
  void bind(int parameter, std::string_view bytes);

  // True for a row. After the last one the statement can run again.
  bool step();
  // Columns count from 0.
  u64 number(int column) const;
  std::string_view bytes(int column) const;

 private:
  Database& database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

}  // namespace mersenne
