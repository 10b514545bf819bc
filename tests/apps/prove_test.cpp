#include <gmock/gmock.h>

#include <csignal>

#include "core/jobs/checkpoint_format.h"
#include "tests/support/program.h"

namespace mersenne {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

const std::string kProveHeader = "exponent,method,iterations,status,res64\n";

TEST(ProveCommand, PrintsARowForEachExponentInTheOrderGiven) {
  const RunResult result = run_program({"prove", "9973", "2", "3", "15", "M127", "11", "11"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out, kProveHeader +
                            "9973,ll,9971,composite,18157DB4BC99E72A\n"
                            "2,ll,0,prime,\n"
                            "3,ll,1,prime,0000000000000000\n"
                            "15,ll,0,composite-exponent,\n"
                            "127,ll,125,prime,0000000000000000\n"
                            "11,ll,9,composite,00000000000006C8\n"
                            "11,ll,9,composite,00000000000006C8\n");
  EXPECT_THAT(result.err, HasSubstr("3 prime, 3 composite, 1 composite-exponent"));
}

TEST(ProveCommand, TheLedgerChangesNoAnswer) {
  const TemporaryFolder folder;
  for (int round = 0; round < 2; ++round) {
    const auto row = [&](const Words& arguments) {
      return lines_of(run_program(folder, arguments).out).at(1);
    };
    EXPECT_EQ(row({"prove", "11", "--factors", "23"}), "11,prp,11,probable-prime,00000000000003F5");
    EXPECT_EQ(row({"prove", "11", "--method", "prp"}), "11,prp,11,composite,00000000000003F5");
    EXPECT_EQ(row({"prove", "127", "--method", "prp"}), "127,prp,127,probable-prime,0000000000000001");
    EXPECT_EQ(row({"prove", "127", "--iterations", "2"}), "127,ll,2,partial,00000000000000C2");
    EXPECT_EQ(row({"prove", "127", "--iterations", "125"}), "127,ll,125,prime,0000000000000000");
  }
  EXPECT_THAT(run_program(folder, {"export"}).out, HasSubstr("\n127,prime,"));
  EXPECT_THAT(folder.names(), ElementsAre("mersenne-scan.db"));
}

TEST(ProveCommand, RefusesBadUsageBeforeAnyWork) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{"prove", "127", "1"}, "exponent"},
      {{"prove", "127", "abc"}, "abc"},
      {{"prove", "127", "4294967311"}, "4294967311 is too large"},
      {{"prove", "127", "--method", "ecm"}, "--method"},
      {{"prove", "127", "--iterations", "-1"}, "--iterations"},
      {{"prove", "11", "--factors", "29"}, "29 is no factor of M11"},
      {{"prove", "11", "--factors", "0x17"}, "--factors"},
      {{"prove", "11", "23", "--factors", "23"}, "just one exponent"},
      {{"prove", "11", "--factors", "23", "--method", "ll"}, "only a PRP test"},
      {{"prove", "127", "--checkpoints", "/dev/null/below"}, "--checkpoints"},
      {{"prove", "127", "--no-db", "--checkpoint-seconds", "5"}, "--checkpoints DIR"},
      {{"perfect", "4294967311"}, "too large"}};
  for (const auto& [arguments, cause] : cases) {
    const TemporaryFolder folder;
    const RunResult result = run_program(folder, arguments);
    EXPECT_EQ(result.status, 2) << result;
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, HasSubstr(cause));
    EXPECT_THAT(folder.names(), ElementsAre());
  }
}

// The test that is broken off would take minutes, so it cannot end before the signal comes.
class BrokenOffProof : public testing::Test {
 protected:
  RunResult break_off(int signal) {
    Process process(folder_, program_with({"prove", "216091", "--method", "prp", "--device", "cpu",
                                           "--checkpoint-seconds", "0"}));
    EXPECT_TRUE(eventually([&] { return saved_iteration(newest_ + ".previous") >= 100; }));
    process.signal(signal);
    return process.wait();
  }

  u64 saved_iteration(const std::string& name) const {
    try {
      const auto state = decode_checkpoint(folder_.read(name), name);
      return state ? state->furthest().iteration : 0;
    } catch (const std::exception&) {
      return 0;  // not there yet
    }
  }

  RunResult resume_and_compare() {
    const u64 reached = std::max(saved_iteration(newest_), saved_iteration(newest_ + ".previous"));
    const Words arguments{"prove",    "216091", "--method",     "prp",
                          "--device", "cpu",    "--iterations", std::to_string(reached + 150)};
    RunResult resumed = run_program(folder_, arguments);
    EXPECT_THAT(resumed.out, HasSubstr(",partial,"));
    EXPECT_EQ(resumed.out, run_program(arguments).out);
    EXPECT_THAT(resumed.err, HasSubstr("M216091 resumes at iteration"));
    return resumed;
  }

  const std::string newest_ = "mersenne-scan.checkpoints/M216091.prp";
  TemporaryFolder folder_;
};

TEST_F(BrokenOffProof, ResumesAfterAnInterrupt) {
  const RunResult stopped = break_off(SIGINT);
  EXPECT_EQ(stopped.status, 128 + SIGINT) << stopped;
  EXPECT_FALSE(stopped.killed);
  resume_and_compare();
}

TEST_F(BrokenOffProof, ResumesAfterAKillThatLeavesACheckpointCutShort) {
  EXPECT_TRUE(break_off(SIGKILL).killed);
  folder_.write(newest_, folder_.read(newest_ + ".previous").substr(0, 20000));
  EXPECT_THAT(resume_and_compare().err, HasSubstr("M216091.prp is damaged"));
}

TEST(ProveCommand, AVerdictThatNoLedgerHoldsKeepsItsCheckpointUntilItIsWritten) {
  for (const std::string command : {"prove 1279 --no-db", "prove 1277 --method prp --no-db",
                                    "perfect 1279 --no-db", "scan --exponents 1279 --k 1 --prove --no-db"}) {
    const TemporaryFolder folder;
    const std::string line = "mersenne-scan " + command + " --checkpoints saved --checkpoint-seconds 0";
    // The header still fits, and then the size limit of 1024 bytes is met.
    folder.write("results", std::string(980, ' '));
    const RunResult failed = run_shell(folder, "ulimit -f 1; " + line + " >>results");
    EXPECT_EQ(failed.status, 1) << failed;
    const RunResult repeated = run_shell(folder, line);
    EXPECT_EQ(repeated.status, 0) << repeated;
    EXPECT_THAT(repeated.err, HasSubstr("resumes at iteration")) << command;
    EXPECT_TRUE(std::filesystem::is_empty(folder / "saved")) << command;
  }
}

TEST(ProveCommand, AVerdictThatTheLedgerHasNoRoomForIsTold) {
  const TemporaryFolder folder;
  run_program(folder, {"prove", "11"});
  const RunResult result = run_shell(folder, "ulimit -f 1; mersenne-scan prove 1277 --checkpoint-seconds 0");
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_THAT(result.err, HasSubstr("composite, res64 5613A480590E78BA"));
}

TEST(ProveCommandFull, AWholeTestThatIsKilledAgainAndAgainEndsOnItsResidue) {
  const TemporaryFolder folder;
  const RunResult result = run_shell(folder, R"(
    prove=(mersenne-scan prove 100003 --method prp --device cpu --checkpoint-seconds 0)
    for seconds in 0.3 0.45 0.6 0.75 0.9; do timeout --signal KILL $seconds "${prove[@]}" >/dev/null; done
    "${prove[@]}")");
  EXPECT_EQ(result.out, kProveHeader + "100003,prp,100003,composite,1CF45E9503C71FD6\n");
  EXPECT_THAT(result.err, HasSubstr("M100003 resumes at iteration"));
  EXPECT_TRUE(std::filesystem::is_empty(folder / "mersenne-scan.checkpoints"));
}

std::string exponents_proved_prime(const std::string& range) {
  return run_shell({}, "mersenne-scan scan --range " + range +
                           " --prove --device cpu | grep ,prime, | cut -d, -f1 | paste -sd' '")
      .out;
}

TEST(ScanWithProofs, FindsTheSmallMersennePrimes) {
  EXPECT_EQ(exponents_proved_prime("2:1300"), "2 3 5 7 13 17 19 31 61 89 107 127 521 607 1279\n");
}

TEST(ScanWithProofsFull, FindsTheFirst26MersennePrimes) {
  EXPECT_EQ(exponents_proved_prime("2:25000"),
            "2 3 5 7 13 17 19 31 61 89 107 127 521 607 1279 2203 2281 3217 4253 4423 9689 9941 11213 19937 "
            "21701 23209\n");
}

TEST(PerfectCommand, PrintsTheNumberAndCountsItsDigits) {
  EXPECT_EQ(run_program({"perfect", "2"}).out, "6\n");
  EXPECT_EQ(run_program({"perfect", "3"}).out, "28\n");
  const RunResult result = run_program({"perfect", "61"});
  EXPECT_EQ(result.out, "2658455991569831744654692615953842176\n");
  EXPECT_THAT(result.err, HasSubstr("by the Lucas-Lehmer test"));
  EXPECT_THAT(result.err, HasSubstr("37 digits"));
}

TEST(PerfectCommand, SaysWhyACompositeGivesNone) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{"perfect", "15"}, "its exponent is not prime"},
      {{"perfect", "138000133"}, "3036002927 divides it"},
      {{"perfect", "1277"}, "5613A480590E78BA"},
      {{"perfect", "1277", "--known"}, "5613A480590E78BA"}};
  for (const auto& [arguments, reason] : cases) {
    const RunResult result = run_program(arguments);
    EXPECT_EQ(result.status, 1) << result;
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, HasSubstr(reason));
  }
}

TEST(PerfectCommand, KnownSkipsTheProofSaysSoAndRecordsNothing) {
  const TemporaryFolder folder;
  const RunResult result =
      run_program(folder, {"perfect", "756839", "--known", "--quiet", "--out", "number"});
  EXPECT_THAT(result.err, HasSubstr("the proof was skipped"));
  EXPECT_THAT(folder.names(), ElementsAre("number"));
  EXPECT_EQ(folder.read("number").size(), 455663 + 1);
  EXPECT_THAT(folder.read("number"), EndsWith("565731328\n"));
}

}  // namespace
}  // namespace mersenne
