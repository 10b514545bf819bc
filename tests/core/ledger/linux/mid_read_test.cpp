// Linux only: it hooks pread().
#include <unistd.h>

#include "tests/core/ledger/unfinished_save.h"

namespace mersenne {
namespace {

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

}  // namespace
}  // namespace mersenne
