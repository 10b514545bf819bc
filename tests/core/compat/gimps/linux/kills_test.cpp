// Linux only: it forks, and replaces fsync().
// Each durable step ends in fsync(), so this program's own can kill it after every one of them in turn.
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "tests/core/compat/gimps/working.h"

namespace {
int syncs_until_kill = 0;
}

extern "C" int fsync(int /*descriptor*/) {  // NOLINT(readability-inconsistent-declaration-parameter-name)
  if (syncs_until_kill > 0 && --syncs_until_kill == 0) raise(SIGKILL);
  return 0;
}

namespace mersenne::gimps {
namespace {

using testing::ElementsAre;

bool is_killed_at_sync(const TemporaryFolder& folder, int step) {
  const pid_t child = fork();
  if (child == 0) {
    syncs_until_kill = step;
    work_through(folder);
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
}

TEST(WorkFolder, SurvivesAKillAtEachStepAndAtEachStepOfItsRecovery) {
  int first = 1;
  for (bool killed = true; killed; ++first) {
    for (int second = 1; second <= 10; ++second) {
      const TemporaryFolder folder;
      folder.write("worktodo.txt", "# top\nFactor=67,60,62\nTest=127");
      folder.write("worktodo.add", "# added\nFactor=71,60,61\n");
      folder.write("results.json.txt", "older");
      killed = is_killed_at_sync(folder, first);
      is_killed_at_sync(folder, second);
      work_through(folder);
      SCOPED_TRACE(fmt::format("kills at {} and {}", first, second));
      ASSERT_THAT(results_in(folder), ElementsAre("older", "67 60", "127 0", "71 60", "67 61"));
      ASSERT_EQ(folder.read("worktodo.txt"), "# top\n# added\n");
      ASSERT_THAT(folder.names(), ElementsAre("results.json.txt", "worktodo.txt"));
    }
  }
  EXPECT_GT(first, 15);
}

}  // namespace
}  // namespace mersenne::gimps
