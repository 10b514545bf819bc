// A ledger with a second writer, whose save a test can leave half done.
#pragma once

#include <sqlite3.h>

#include "tests/core/ledger/ledger_fixture.h"
#include "tests/support/system.h"

namespace mersenne {

class UnfinishedSave : public LedgerFixture {
 protected:
  UnfinishedSave() {
    std::vector<SearchedRange> ranges;
    for (u64 i = 1; i <= 6000; ++i) ranges.push_back({i * 100, {1, i << 40}});
    Ledger(path_, notices_.context()).record(ranges, {});
    saved_ = contents_of(path_);
    // Nobody sees this writer's locks, as if it were on another node.
    sqlite3_open_v2(path_.string().c_str(), &writer_, SQLITE_OPEN_READWRITE,
                    kOnWindows ? "win32-none" : "unix-none");
  }
  ~UnfinishedSave() override { sqlite3_close(writer_); }

  void run(const char* sql) {
    ASSERT_EQ(sqlite3_exec(writer_, sql, nullptr, nullptr, nullptr), SQLITE_OK) << sql;
  }

  void half_save() {
    const std::string before = folder_.read("work.db");
    run("BEGIN; DELETE FROM buckets WHERE key >= 100");
    sqlite3_db_cacheflush(writer_);
    ASSERT_TRUE(folder_.read("work.db") != before);
  }

  std::string both_files() const { return folder_.read("work.db") + folder_.read("work.db-journal"); }

  // Gives cut.db, with these bytes and the journal of the save.
  std::filesystem::path after_power_cut(const std::string& bytes) {
    folder_.write("cut.db-journal", folder_.read("work.db-journal"));
    return folder_.write("cut.db", bytes);
  }

  std::vector<std::string> saved_;
  sqlite3* writer_ = nullptr;
};

}  // namespace mersenne
