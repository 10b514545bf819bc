// Linux only: it uses rlimits, user ids, links and the limits of SQLite's Unix layer.
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "tests/core/ledger/ledger_fixture.h"

namespace mersenne {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

using LedgerPath = LedgerFixture;

TEST_F(LedgerPath, APathTooLongForSqliteIsCalledSo) {
  const std::filesystem::path deep =
      canonical(folder_.path()) / std::string(200, 'a') / std::string(200, 'b');
  create_directories(deep);
  const std::filesystem::path longest = deep / std::string(503 - deep.native().size(), 'c');
  const std::filesystem::path too_long = longest.native() + "c";
  const auto is_told = ThrowsMessage<UsageError>(HasSubstr("too long, at 505 bytes where SQLite takes 504"));
  EXPECT_THAT([&] { Ledger ledger(too_long, notices_.context()); }, is_told);
  EXPECT_TRUE(is_empty(deep));
  {
    Ledger ledger(longest, notices_.context());
    record(ledger, 67, {1, 9});
  }
  EXPECT_THAT(contents_of(longest), ElementsAre("67 [1,9]"));
  std::filesystem::rename(longest, too_long);
  std::filesystem::create_symlink(too_long, path_);
  EXPECT_THAT([&] { LedgerReader reader(path_, notices_.context()); }, is_told);
}

// Each of these runs in a child process, which exits with 0 if all is well.
using LedgerDeathTest = FilledLedgerFixture;

void exit_with_test_result() { _exit(testing::Test::HasFailure() ? 1 : 0); }

TEST_F(LedgerDeathTest, AFullDiskIsAFaultAndLosesNothingThatWasSaved) {
  const std::vector<std::string> saved = make_filled();
  const auto overfill = [&] {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlim_t size = std::filesystem::file_size(path_) + 10000;
    const rlimit limit{size, size};
    setrlimit(RLIMIT_FSIZE, &limit);
    Ledger ledger(path_, notices_.context());
    const auto is_told = ThrowsMessage<Fault>(testing::AllOf(HasSubstr("work.db"), HasSubstr("is intact")));
    EXPECT_THAT([&] { fill(ledger, 1'000'000); }, is_told);
    EXPECT_THAT([&] { record(ledger, 67, {1, 1}); }, is_told);
    exit_with_test_result();
  };
  EXPECT_EXIT(overfill(), testing::ExitedWithCode(0), "");
  EXPECT_TRUE(contents_of(path_) == saved);
  EXPECT_EQ(notices_.text(), "");
}

TEST_F(LedgerDeathTest, AKillInMidSaveLeavesTheLastSave) {
  const std::vector<std::string> saved = make_filled();
  const auto die_saving = [&] {
    const rlim_t size = std::filesystem::file_size(path_) + 10000;
    const rlimit limit{size, size};
    std::signal(SIGXFSZ, [](int) { raise(SIGKILL); });
    setrlimit(RLIMIT_FSIZE, &limit);
    Ledger ledger(path_, notices_.context());
    fill(ledger, 550'001);
  };
  EXPECT_EXIT(die_saving(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_TRUE(folder_.has("work.db-journal"));
  EXPECT_TRUE(contents_of(path_) == saved);
  EXPECT_FALSE(Ledger(path_, notices_.context()).look_up(kSpacing).empty());
  EXPECT_EQ(notices_.text(), "");
}

TEST_F(LedgerDeathTest, AReadOnlyFolderServesReadersAndRefusesWriters) {
  using std::filesystem::perms;
  {
    Ledger ledger(path_, notices_.context());
    record(ledger, 67, {1, 9});
  }
  const auto visit = [&] {
    constexpr uid_t kNobody = 65534;
    if (geteuid() == 0 && setuid(kNobody) != 0) _exit(2);  // root writes anywhere
    EXPECT_THAT([&] { Ledger ledger(path_, notices_.context()); },
                ThrowsMessage<UsageError>(HasSubstr("Permission denied")));
    EXPECT_THAT(contents_of(path_), ElementsAre("67 [1,9]"));
    exit_with_test_result();
  };
  std::filesystem::permissions(path_, perms{0444});
  std::filesystem::permissions(folder_.path(), perms{0555});
  EXPECT_EXIT(visit(), testing::ExitedWithCode(0), "");
  std::filesystem::permissions(folder_.path(), perms{0755});
}

}  // namespace
}  // namespace mersenne
