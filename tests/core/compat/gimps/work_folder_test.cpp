// Delivery under power cuts and locks.
#include "core/compat/gimps/work_folder.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/base/errors.h"
#include "tests/core/compat/gimps/working.h"
#include "tests/support/files.h"
#include "tests/support/notice_capture.h"

namespace mersenne::gimps {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(WorkFolder, CompletesADeliveryThatAPowerCutTore) {
  for (size_t length = 0; length <= 8; ++length) {
    const TemporaryFolder folder;
    folder.write("worktodo.txt", "Test=127\nFactor=67,60,62\n");
    folder.write("results.json.txt", "old\n" + std::string("one\ntwo\n").substr(0, length));
    // As version 1 stores it.
    folder.write("mersenne-scan.outbox",
                 R"({"version":1,"results":["one","two"],"delivery-start":4,)"
                 R"("edits":[{"line":"Test,,127,0,0,0"},{"line":"Factor,,67,60,62,0","lo":61}]})");
    EXPECT_TRUE(WorkFolder(folder.path(), {}).synchronise());
    EXPECT_EQ(folder.read("results.json.txt"), "old\none\ntwo\n");
    EXPECT_EQ(folder.read("worktodo.txt"), "Factor=67,61,62\n");
  }
}

TEST(WorkFolder, KnowsTheLinesOfTypeFiveInAnEarlierOutbox) {
  const TemporaryFolder folder;
  folder.write("worktodo.txt",
               "PRP=1,2,127,-1,60,0,3,5\nPRP=1,2,1277,-1,60,2,3,5\nPRP=1,2,67,-1,60,0,3,5,\"193707721\"\n");
  folder.write("mersenne-scan.outbox",
               R"({"version":1,"results":["one"],"edits":[{"line":"PRP,,127,0,0,5"},)"
               R"({"line":"P-1,PRP,,1277,0,0,5"},{"line":"PRP,,67,0,0,5,193707721"}]})");
  EXPECT_TRUE(WorkFolder(folder.path(), {}).synchronise());
  EXPECT_EQ(folder.read("worktodo.txt"), "PRP=1,2,1277,-1,60,0,3,5\n");
}

TEST(WorkFolder, WorksOnWhileOthersHoldItsLocks) {
  for (const char* lock : {"worktodo.txt.lck", "results.json.txt.lck"}) {
    const TemporaryFolder folder;
    const std::string queue = "Factor=67,60,62\n";
    folder.write("worktodo.txt", queue);
    const NoticeCapture notices;
    {
      WorkFolder work(folder.path(), notices.log());
      ASSERT_TRUE(work.synchronise());
      folder.write(lock, "");
      for (int level = 0; level < 3; ++level) {
        finish_what_is_queued(work);
        EXPECT_FALSE(work.synchronise());
      }
      work.tell_undelivered();
    }
    EXPECT_THAT(notices.text(), HasSubstr(lock));
    EXPECT_EQ(folder.read("worktodo.txt"), queue);
    EXPECT_TRUE(std::filesystem::remove(folder / lock));
    folder.write("worktodo.txt", queue + "# theirs\n");
    work_through(folder);
    EXPECT_THAT(results_in(folder), ElementsAre("67 60", "67 61"));
    EXPECT_EQ(folder.read("worktodo.txt"), "# theirs\n");
  }
}

TEST(WorkFolder, KeepsAResultThatItCannotWrite) {
  const TemporaryFolder folder;
  folder.write("worktodo.txt", "Test=127\n");
  std::filesystem::create_directory(folder / "results.json.txt");
  EXPECT_THAT([&] { work_through(folder); }, testing::ThrowsMessage<Fault>(HasSubstr("results.json.txt")));
  EXPECT_EQ(folder.read("worktodo.txt"), "Test=127\n");
  std::filesystem::remove(folder / "results.json.txt");
  EXPECT_TRUE(WorkFolder(folder.path(), {}).synchronise());
  EXPECT_THAT(results_in(folder), ElementsAre("127 0"));
}

TEST(WorkFolder, NeedsTheFolderOfItsResultsAndKeepsThemIfItGoes) {
  const TemporaryFolder folder;
  const WorkFiles files{.results = "out/r.txt"};
  folder.write("worktodo.txt", "Test=127\n");
  EXPECT_THROW(WorkFolder(folder.path(), {}, files), UsageError);
  std::filesystem::create_directory(folder / "out");
  {
    WorkFolder work(folder.path(), {}, files);
    work.synchronise();
    finish_what_is_queued(work);
    std::filesystem::remove(folder / "out");
    EXPECT_THROW(work.synchronise(), UsageError);
  }
  std::filesystem::create_directory(folder / "out");
  EXPECT_TRUE(WorkFolder(folder.path(), {}, files).synchronise());
  EXPECT_THAT(folder.read("out/r.txt"), testing::StartsWith("127 0"));
}

TEST(WorkFolder, LeavesALockedAdditionAlone) {
  const TemporaryFolder folder;
  folder.write("worktodo.add", "Test=12");
  folder.write("worktodo.add.lck", "");
  WorkFolder work(folder.path(), {});
  EXPECT_FALSE(work.synchronise());
  EXPECT_FALSE(folder.has("worktodo.txt"));
  folder.write("worktodo.add", "Test=127\n");
  std::filesystem::remove(folder / "worktodo.add.lck");
  EXPECT_TRUE(work.synchronise());
  EXPECT_EQ(folder.read("worktodo.txt"), "Test=127\n");
  EXPECT_FALSE(folder.has("worktodo.add"));
}

std::string little_endian(std::u16string_view text) {
  std::string bytes;
  for (const char16_t unit : text) bytes += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
  return bytes;
}

TEST(WorkFolder, KeepsAQueueInItsEncoding) {
  const TemporaryFolder folder;
  folder.write("worktodo.txt", little_endian(u"\uFEFFTest=127\r\n# \U0001F600\r\nFactor=67,60,62\r\n"));
  WorkFolder work(folder.path(), {});
  work.synchronise();
  finish_what_is_queued(work);
  for (int time = 0; time < 2; ++time) {  // again, as after a kill before its deletion
    folder.write("worktodo.add", "Test=89 # caf\xE9");
    work.synchronise();
    EXPECT_EQ(folder.read("worktodo.txt"),
              little_endian(u"\uFEFF# \U0001F600\r\nFactor=67,61,62\r\nTest=89 # caf\uFFFD\r\n"));
  }
}

TEST(WorkFolder, ConvertsAnAdditionToTheEncodingOfTheQueue) {
  const TemporaryFolder folder;
  folder.write("worktodo.txt", "# \xFF\n");
  folder.write("worktodo.add", little_endian(u"\uFEFFTest=89 # \u00E9\n"));
  WorkFolder(folder.path(), {}).synchronise();
  EXPECT_EQ(folder.read("worktodo.txt"), "# \xFF\nTest=89 # \u00E9\n");
}

TEST(WorkFolder, RunsAsciiLinesAndThenTheUtf16AppendedToThem) {
  const TemporaryFolder folder;
  const std::string appended = little_endian(u"Factor=138000133,31,32\r\nFactor=138000001,31,32\r\n");
  folder.write("worktodo.txt", "Test=127\r\n" + appended);
  work_through(folder);
  EXPECT_THAT(results_in(folder), ElementsAre("127 0", "138000133 31", "138000001 31"));
  EXPECT_EQ(folder.read("worktodo.txt"), "");
}

TEST(WorkFolder, RefusesWhatItCannotUseSafely) {
  const auto refused = [](const char* cause) { return testing::ThrowsMessage<UsageError>(HasSubstr(cause)); };
  const TemporaryFolder folder;
  const auto open = [&] { WorkFolder(folder.path(), {}).synchronise(); };
  {
    const WorkFolder first(folder.path(), {});
    EXPECT_THAT(open, refused("another mersenne-scan"));
  }
  for (const char* results : {"worktodo.txt", "./worktodo.add", "mersenne-scan.outbox"})
    EXPECT_THAT([&] { WorkFolder(folder.path(), {}, {.results = results}); }, refused("that name is taken"));
  folder.write("worktodo.txt", std::string("\xFF\xFET\0e", 5));
  EXPECT_THAT(open, refused("UTF-16LE text is cut short"));
  folder.write("mersenne-scan.outbox", R"({"version":2})");
  EXPECT_THAT(open, refused("newer"));
  folder.write("mersenne-scan.outbox", R"({"version":1,"res)");
  EXPECT_THAT(open, refused("damaged"));
}

}  // namespace
}  // namespace mersenne::gimps
