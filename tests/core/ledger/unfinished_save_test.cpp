// A save that is under way on another node, or that a power cut has ended.
#include <sqlite3.h>
#include <unistd.h>

#include "tests/core/ledger/ledger_fixture.h"

namespace mersenne {
namespace {

class UnfinishedSave : public LedgerFixture {
 protected:
  UnfinishedSave() {
    std::vector<SearchedRange> ranges;
    for (u64 i = 1; i <= 6000; ++i) ranges.push_back({i * 100, {1, i << 40}});
    Ledger(path_, notices_.context()).record(ranges, {});
    saved_ = contents_of(path_);
    // Nobody sees this writer's locks, as if it were on another node.
    sqlite3_open_v2(path_.c_str(), &writer_, SQLITE_OPEN_READWRITE, "unix-none");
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

TEST_F(UnfinishedSave, IsLeftToItsWriterAndTheLastSaveIsRead) {
  half_save();
  const std::string before = both_files();
  EXPECT_TRUE(contents_of(path_) == saved_);
  EXPECT_TRUE(both_files() == before);
  run("COMMIT");
  EXPECT_EQ(contents_of(path_).size(), 2047);
  EXPECT_EQ(notices_.text(), "");
}

TEST_F(UnfinishedSave, ThatBeginsInMidReadIsNotTakenForDamage) {
  static std::function<void()> before_read;
  sqlite3_vfs* files = sqlite3_vfs_find(nullptr);
  const char* call = files->xGetSystemCall(files, "pread64") != nullptr ? "pread64" : "pread";
  ssize_t (*const hook)(int, void*, size_t, off_t) = [](int descriptor, void* bytes, size_t size,
                                                        off_t offset) {
    if (offset == 4 * 8192 && before_read) std::exchange(before_read, nullptr)();
    return pread(descriptor, bytes, size, offset);
  };
  before_read = [&] { run("DELETE FROM buckets WHERE key >= 100; VACUUM"); };
  ASSERT_EQ(files->xSetSystemCall(files, call, reinterpret_cast<sqlite3_syscall_ptr>(hook)), SQLITE_OK);
  const std::vector<std::string> read = contents_of(path_);
  files->xSetSystemCall(files, call, nullptr);
  saved_.resize(2047);
  EXPECT_TRUE(read == saved_);
  EXPECT_EQ(notices_.text(), "");
}

TEST_F(UnfinishedSave, MendsAFirstSectorThatIsTorn) {
  half_save();
  for (const auto& [first, filling] : {std::pair{0, '\0'}, {0, '\xA5'}, {16, '\x10'}, {64, '\0'}}) {
    SCOPED_TRACE(first);
    const auto cut =
        after_power_cut(folder_.read("work.db").replace(first, 512 - first, 512 - first, filling));
    EXPECT_TRUE(looks_like_ledger(cut));
    EXPECT_TRUE(contents_of(cut) == saved_);
    EXPECT_FALSE(Ledger(cut, notices_.context()).look_up(600'000).empty());
    EXPECT_FALSE(folder_.has("cut.db-journal"));
    EXPECT_TRUE(contents_of(cut) == saved_);
  }
  EXPECT_EQ(notices_.text(), "");
}

TEST_F(UnfinishedSave, IsNotPlayedIntoAnotherFile) {
  half_save();
  const auto cut = after_power_cut("exponent\n31\n");
  EXPECT_THROW(Ledger(cut, notices_.context()), UsageError);
  EXPECT_EQ(folder_.read("cut.db"), "exponent\n31\n");
}

}  // namespace
}  // namespace mersenne
