// Linux only: it tests core/system/linux, and windows/ has tests of its own.
#include <gmock/gmock.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

#include "core/base/errors.h"
#include "core/base/stop.h"
#include "core/system/durable_file.h"
#include "core/system/file_lock.h"
#include "core/system/machine.h"
#include "core/system/pipe_state.h"
#include "core/system/shared_library.h"
#include "core/system/signals.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

namespace mersenne {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::ExitedWithCode;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(StopDeathTest, TheFirstSignalAsksAndTheSecondQuits) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    const auto signal_twice = [&] {
      std::signal(SIGHUP, SIG_DFL);
      const std::stop_token stop = stop_on_signals();
      raise(signal);
      if (stop_signal() != signal || sleep_unless_stopped(1h, stop)) _exit(1);
      eventually([] {   // at first it counts as an echo
        raise(SIGHUP);  // a closing terminal sends several
        raise(SIGPIPE);
        raise(SIGTERM);
        return false;
      });
    };
    EXPECT_EXIT(signal_twice(), ExitedWithCode(128 + SIGTERM), "");
  }
}

TEST(StopDeathTest, NohupIsRespected) {
  const auto hang_up = [] {
    std::signal(SIGHUP, SIG_IGN);
    stop_on_signals();
    raise(SIGHUP);
    _exit(stop_signal());
  };
  EXPECT_EXIT(hang_up(), ExitedWithCode(0), "");
}

TEST(Stop, WakesReadsAndWritesThatAreBlockedOnOtherThreads) {
  const TemporaryFolder folder;
  ASSERT_EQ(mkfifo((folder / "silent").c_str(), 0600), 0);
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const File unread(ends[0], "pipe");
  std::stop_source stop;
  std::thread reader([&] { EXPECT_THROW(read_file(folder / "silent", stop.get_token()), Interrupted); });
  std::thread writer([&] {
    EXPECT_THROW(File(ends[1], "pipe").write(std::string(1 << 22, 'x'), stop.get_token()), Interrupted);
  });
  EXPECT_TRUE(eventually([&] { return can_read_now(unread); }));
  EXPECT_TRUE(sleep_unless_stopped(1ms, stop.get_token()));
  stop.request_stop();
  reader.join();
  writer.join();
}

TEST(File, NamesThePathAndTheCause) {
  const TemporaryFolder folder;
  EXPECT_THAT([&] { read_file(folder / "gone"); },
              ThrowsMessage<UsageError>(HasSubstr("gone: No such file")));
  EXPECT_THAT([&] { read_file(folder.path()); }, ThrowsMessage<UsageError>(HasSubstr("it is a folder")));
  EXPECT_THAT([&] { AtomicFile file(folder / "no/out"); }, ThrowsMessage<UsageError>(HasSubstr("no/out")));
  EXPECT_THROW(AtomicFile{folder.path()}, UsageError);
  EXPECT_THAT([&] { write_file_atomically("/dev/full", "x"); }, ThrowsMessage<Fault>(HasSubstr("No space")));
}

TEST(AtomicFile, ChangesNothingUntilCommitAndKeepsLinksAndPermissions) {
  const TemporaryFolder folder;
  fs::permissions(folder.write("real", "old"), fs::perms{0640});
  fs::create_symlink("real", folder / "link");
  AtomicFile(folder / "link").write("abandoned");
  AtomicFile file(folder / "link");
  file.write("new");
  EXPECT_EQ(folder.read("real"), "old");
  file.commit();
  EXPECT_EQ(read_file(folder / "real"), "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(fs::status(folder / "real").permissions(), fs::perms{0640});
  EXPECT_THAT(folder.names(), ElementsAre("link", "real"));
}

TEST(AppendDeathTest, TakesBackALineThatDidNotFit) {
  const TemporaryFolder folder;
  append_durably(folder / "log", "one\n");
  append_durably(folder / "log", "two\n");
  const auto overfill = [&] {
    stop_on_signals();
    const rlimit limit{10, 10};
    setrlimit(RLIMIT_FSIZE, &limit);
    try {
      append_durably(folder / "log", "three\n");
    } catch (const Fault&) {
      _exit(0);
    }
  };
  EXPECT_EXIT(overfill(), ExitedWithCode(0), "");
  EXPECT_EQ(folder.read("log"), "one\ntwo\n");
}

TEST(FileLockDeathTest, HasOneHolderAndOutlivesNone) {
  const auto try_flock = +[](const fs::path& path) { return FileLock::try_flock(path, {}); };
  for (const auto acquire : {try_flock, FileLock::try_create}) {
    const TemporaryFolder folder;
    std::optional<FileLock> lock = acquire(folder / "lock");
    EXPECT_TRUE(lock);
    EXPECT_FALSE(acquire(folder / "lock"));
    lock.reset();
    EXPECT_FALSE(folder.has("lock"));
    const auto die_holding = [&] {
      const auto held = acquire(folder / "lock");
      raise(SIGKILL);
    };
    EXPECT_EXIT(die_holding(), testing::KilledBySignal(SIGKILL), "");
    EXPECT_TRUE(folder.has("lock"));
    EXPECT_TRUE(acquire(folder / "lock"));
  }
}

TEST(FileLock, RespectsAnotherProgramsLockFile) {
  const TemporaryFolder folder;
  EXPECT_FALSE(FileLock::try_create(folder.write("worktodo.txt.lck", "")));
  EXPECT_TRUE(folder.has("worktodo.txt.lck"));
}

TEST(SharedLibrary, FindsFunctionsAndNamesWhatIsMissing) {
  const SharedLibrary library("libm.so.6");
  EXPECT_EQ(library.function<double(double)>("sqrt")(9), 3);
  EXPECT_THAT([&] { library.function<void()>("absent"); }, ThrowsMessage<Fault>(HasSubstr("has no absent")));
  EXPECT_THAT([] { SharedLibrary missing("libabsent.so"); }, ThrowsMessage<Fault>(HasSubstr("libabsent.so")));
}

TEST(Machine, CountsOnlyTheCoresThatItMayUse) {
  std::thread([] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(usable_cores(), 1);
  }).join();
}

TEST(Machine, MakesTheCacheFolderWhereTheUserSays) {
  const TemporaryFolder folder;
  setenv("XDG_CACHE_HOME", folder.path().c_str(), 1);
  EXPECT_EQ(cache_folder(), folder / "mersenne-scan");
  EXPECT_TRUE(folder.has("mersenne-scan"));
  setenv("XDG_CACHE_HOME", folder.write("file", "").c_str(), 1);
  EXPECT_FALSE(cache_folder());
}

}  // namespace
}  // namespace mersenne
