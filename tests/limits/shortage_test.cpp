// Each command climbs a ladder of limits on memory or threads, in one folder, until it has enough.
#include <gmock/gmock.h>
#include <sys/resource.h>

#include "tests/limits/shim.h"

namespace mersenne {
namespace {

using testing::HasSubstr;

struct Job {
  std::string name;
  std::string preparation;
  std::string arguments;
  std::string answer = "cat out";
};
void PrintTo(const Job& job, std::ostream* stream) { *stream << job.name; }

const Job kJobs[] = {
    {"scan", "seq 3 2 3001 | xz -6 | gzip >in.gz", "scan in.gz --k 3000 --cycles-limit 100000 --device cpu"},
    {"prove", ":", "prove 1000003 1000033 --iterations 3 --device cpu"},
    {"work", "printf 'Factor=138000133,30,40\\nTest=2203,60,1\\n' >worktodo.txt", "work --device cpu",
     R"(cat worktodo.txt; grep -o '"status": *"[A-Z]*"' results.json.txt | sort)"},
    {"cycles", ":", "cycles --limit 1000000 --device cpu", "cksum out"},
    {"verify", "mersenne-scan scan --range 2:9000 --k 3000 --device cpu", "verify mersenne-scan.db",
     "mersenne-scan export"},
    {"legacy", "seq 3 2 301 >in.txt", "--mersenne=bydivisor --filter-p=in.txt --max-k=1000 --device=cpu",
     "cat *.csv"},
};

// Small stacks make the ladder short, and bring its rungs to the allocations.
std::string with_memory(int kilobytes) { return "ulimit -s 512 -v " + std::to_string(kilobytes) + "; "; }

Words shell_command(const std::string& script) {
  return {"bash", "-c", "PATH=$0:$PATH; " + script, program_path().parent_path()};
}

// Below this the system cannot load the program.
int least_memory() {
  int kilobytes = 8 << 10;
  while (run_shell(TemporaryFolder(), with_memory(kilobytes) + "mersenne-scan --version").status > 1) {
    kilobytes += 2 << 10;
    if (kilobytes > 1 << 20) throw std::runtime_error("the program never starts");
  }
  return kilobytes;
}

class Shortage : public testing::TestWithParam<Job> {
 protected:
  // Every failure is told, and none harms what the next run finds.
  static void climb(const std::function<std::string(int)>& limit_at) {
    const Job& job = GetParam();
    const std::string command = "mersenne-scan " + job.arguments + " >out";
    const TemporaryFolder unlimited;
    const RunResult right =
        run_shell(unlimited, "(" + job.preparation + ") >/dev/null && " + command + " && " + job.answer);
    ASSERT_EQ(right.status, 0) << right;
    ASSERT_NE(right.out, "");

    const TemporaryFolder folder;
    run_shell(folder, job.preparation);
    for (int rung = 0;; ++rung) {
      ASSERT_LT(rung, 400);
      SCOPED_TRACE(limit_at(rung));
      Process process(folder, shell_command(limit_at(rung) + "exec " + command));
      ASSERT_TRUE(eventually([&] { return !process.running(); }));
      const RunResult run = process.wait();
      EXPECT_THAT(run.err, testing::Not(HasSubstr("damaged")));
      if (run.status == 0) {
        EXPECT_GT(rung, 0);
        break;
      }
      ASSERT_EQ(run.status, 1) << run;
      ASSERT_THAT(run.err, HasSubstr("out of memory"));
    }
    EXPECT_EQ(run_shell(folder, job.answer).out, right.out);
  }
};

TEST_P(Shortage, OfMemoryIsAMessage) {
  const int least = least_memory();
  climb([&](int rung) { return with_memory(least + rung * (512 + 16 * rung)); });
}

TEST_P(Shortage, OfThreadsIsAMessage) {
  climb([](int rung) { return under_shim("SHIM_THREADS=" + std::to_string(rung)); });
}

INSTANTIATE_TEST_SUITE_P(Commands, Shortage, testing::ValuesIn(kJobs), testing::PrintToStringParamName());

TEST(ShortageInGmp, IsAMessage) {
  const RunResult run = run_shell(TemporaryFolder(), with_memory(least_memory() + 100'000) +
                                                         "mersenne-scan prove 136279841 --device cpu");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, testing::EndsWith("mersenne-scan: out of memory\n"));
}

TEST(ShortageInGmp, InMidTestLeavesACheckpointToResumeFrom) {
  const TemporaryFolder folder;
  const Words prove =
      program_with({"prove", "1000003", "--method", "prp", "--device", "cpu", "--checkpoint-seconds", "1"});
  // With these, malloc keeps no reserve, and asks the system for each of GMP's large blocks.
  Process first(folder, prove, {.environment = {"MALLOC_ARENA_MAX=1", "MALLOC_MMAP_THRESHOLD_=65536"}});
  ASSERT_TRUE(eventually([&] { return folder.has("mersenne-scan.checkpoints/M1000003.prp"); }));
  const rlimit nothing{0, 0};
  ASSERT_EQ(prlimit(first.id(), RLIMIT_AS, &nothing, nullptr), 0);
  ASSERT_TRUE(eventually([&] { return !first.running(); }));
  EXPECT_EQ(first.wait().status, 1);
  EXPECT_THAT(first.err(), HasSubstr("out of memory"));

  const Process second(folder, prove);
  EXPECT_TRUE(eventually([&] { return second.err().find("resumes at") != std::string::npos; }));
  EXPECT_THAT(second.err(), testing::Not(HasSubstr("damaged")));
}

}  // namespace
}  // namespace mersenne
