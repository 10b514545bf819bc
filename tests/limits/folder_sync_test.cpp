// File systems that cannot sync a folder.
#include <gmock/gmock.h>

#include <cerrno>

#include "tests/limits/shim.h"

namespace mersenne {
namespace {

RunResult scan_where_folder_sync_gives(int error, const TemporaryFolder& folder) {
  return run_shell(folder, under_shim("SHIM_FOLDER_SYNC=" + std::to_string(error)) +
                               "mersenne-scan scan --exponents 37 --k 9 --device cpu --out rows.csv --quiet");
}

TEST(FolderSync, ThatIsRefusedIsOneNotice) {
  for (const int error : {EINVAL, ENOTSUP, ENOSYS, EBADF}) {
    const TemporaryFolder folder;
    const RunResult run = scan_where_folder_sync_gives(error, folder);
    ASSERT_EQ(run.status, 0) << run;
    EXPECT_THAT(lines_of(run.err), testing::ElementsAre(testing::HasSubstr("cannot be synced")));
    EXPECT_THAT(folder.read("rows.csv"), testing::HasSubstr("37,factored,223"));
    EXPECT_THAT(run_program(folder, {"export"}).out, testing::HasSubstr("37,factored,223"));
  }
}

TEST(FolderSync, ThatMeetsAFailingDiskIsAFault) {
  const RunResult run = scan_where_folder_sync_gives(EIO, TemporaryFolder());
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, testing::HasSubstr("Input/output error"));
}

}  // namespace
}  // namespace mersenne
