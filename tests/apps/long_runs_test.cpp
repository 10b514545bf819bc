// What all long commands share: --time, `status`, `resume`, --report and the notices.
#include <csignal>
#include <nlohmann/json.hpp>

#include "core/ledger/run_file.h"
#include "tests/apps/scan_runs.h"

namespace mersenne {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class LongRuns : public testing::Test {
 protected:
  RunResult run(const std::string& line) { return run_program(folder_, words_of(line)); }
  nlohmann::json status(const std::string& more = "") {
    const RunResult result = run("status --format jsonl" + more);
    return result.status == 0 ? nlohmann::json::parse(result.out) : nlohmann::json();
  }
  // As if its command had been stopped before it did anything.
  void store(const Words& words, const std::filesystem::path& where) {
    output_of(folder_, "scan 11 --device cpu");
    const std::filesystem::path ledger = folder_ / "mersenne-scan.db";
    write_run_file(ledger,
                   {.unfinished = {{.words = words, .folder = where.string(), .ledger = ledger.string()}}});
  }

  TemporaryFolder folder_;
};

TEST_F(LongRuns, StatusTellsALiveRunFromAKilledOne) {
  Process process(folder_, program_with(words_of("prove 756839 --device cpu --threads 1 --duty 20")));
  nlohmann::json live;
  ASSERT_TRUE(eventually([&] { return (live = status())["run"]["seconds_left"].is_number(); }))
      << process.err();
  EXPECT_EQ(live["run"]["command"], "prove 756839 --device cpu --threads 1 --duty 20");
  EXPECT_EQ(live["run"]["running"], true);
  EXPECT_GT(live["jobs"][0]["seconds_left"], 0);
  EXPECT_EQ(live["jobs"][0]["exponent"], 756839);
  EXPECT_EQ(live["jobs"][0]["device"], "cpu");
  EXPECT_THAT(run("status").out,
              ContainsRegex("^Running: prove 756839.*M756839  Lucas-Lehmer test  cpu  .*%.*it/s .* left"));

  process.signal(SIGKILL);
  process.wait();
  EXPECT_TRUE(eventually([&] { return status()["run"]["running"] == false; }));
  EXPECT_EQ(run("scan 11 --device cpu").status, 0);
  EXPECT_TRUE(status()["run"].is_null());
  EXPECT_THAT(run("status").out, ContainsRegex("An earlier command is unfinished.*: prove 756839"));
}

TEST_F(LongRuns, StoppedCurvesShowTheShareOfTheirJobAndNotOfAStage) {
  Process process(folder_,
                  program_with(words_of("ecm 1277 --b1 250000 --curves 1000 --device cpu --threads 1")));
  ASSERT_TRUE(eventually([&] { return status()["jobs"][0]["percent"] > 0; })) << process.err();
  process.signal(SIGINT);
  process.wait();
  const nlohmann::json stopped = status();
  EXPECT_NEAR(stopped["jobs"][0]["percent"].get<double>(), stopped["run"]["percent"].get<double>(), 0.02);
}

TEST_F(LongRuns, TheTimeLimitSavesAndResumeTakesNewOptions) {
  const RunResult first = run("scan 11 1277 --bits 80 --device cpu --threads 1 --time 0.5s --out rows.csv");
  EXPECT_EQ(first.status, 124) << first;
  EXPECT_FALSE(folder_.has("rows.csv"));
  for (const std::string& line : lines_of(first.err))
    EXPECT_THAT(line, ContainsRegex("^20[-0-9]{8} [:0-9]{8} "));

  const TemporaryFolder elsewhere;
  const RunResult second = run_program(elsewhere, {"resume", folder_.path(), "--k", "100", "--time", "none"});
  EXPECT_EQ(second.status, 0) << second;
  EXPECT_EQ(folder_.read("rows.csv"), kScanHeader + "11,factored,23,1,1\n1277,no-factor,,1,100\n");
  EXPECT_THAT(elsewhere.names(), testing::IsEmpty());

  EXPECT_THAT(run("resume").err, HasSubstr("nothing to resume"));

  // The same numbers under other flags are another question.
  ASSERT_EQ(run("pm1 1277 --b1 2e7 --b2 100 --device cpu --time 0.3s").status, 124);
  ASSERT_EQ(run("pm1 1277 --b1 100 --b2 2e7 --device cpu").status, 0);
  expect_refused(folder_, "resume --k 5", "pm1, which has no --k");
  EXPECT_THAT(run("resume --forget").err, HasSubstr("forgot `pm1 1277 --b1 2e7"));
  const RunResult nothing = run("resume");
  EXPECT_EQ(nothing.status, 0);
  EXPECT_THAT(nothing.err, HasSubstr("nothing to resume"));
  EXPECT_FALSE(folder_.has("mersenne-scan.db-run"));
}

TEST_F(LongRuns, TheSameQuestionOnOtherDevicesFinishesARun) {
  const Words command{"scan", "-", "--k", "9"};
  Words slowly = command;
  slowly.insert(slowly.end(), {"--time", "0.3s", "--threads", "1"});
  ASSERT_EQ(Process(folder_, program_with(slowly), {.keep_input_open = true}).wait().status, 124);
  expect_refused(folder_, "resume", "from a pipe");
  ASSERT_EQ(run_program(folder_, command, {.input = "11\n"}).status, 0);
  EXPECT_TRUE(status()["run"].is_null());
  EXPECT_THAT(run("resume").err, HasSubstr("nothing to resume"));
}

TEST_F(LongRuns, AStoredCommandIsOnlyArguments) {
  const TemporaryFolder other;
  const std::string name = "-it's $(touch x); & y.csv";
  other.write(name, "23\n");
  store({"scan", "--k", "9", "--", name}, other.path());
  const RunResult result = run("resume --out rows.csv");
  ASSERT_EQ(result.status, 0) << result;
  EXPECT_EQ(folder_.read("rows.csv"), kScanHeader + "23,factored,47,1,1\n");
  EXPECT_THAT(other.names(), testing::ElementsAre(name));
  EXPECT_THAT(output_of(folder_, "export 23"), HasSubstr("23,factored,47"));

  store({"export", "--out", "x"}, other.path());
  expect_refused(folder_, "resume", "is damaged");
  folder_.write("mersenne-scan.db-run", "not what was written");
  EXPECT_EQ(run("resume").status, 0);
  EXPECT_EQ(run("scan 11 --device cpu").status, 0);
}

TEST_F(LongRuns, ARefusedCommandDoesNotHideTheOneToResume) {
  store({"prove", "127"}, folder_.path());
  folder_.write("bad.csv", "11\n13\n-5\n");
  ASSERT_EQ(run("scan bad.csv --device cpu").status, 2);
  EXPECT_THAT(run("resume").out, HasSubstr("127,ll,125,prime"));
}

TEST_F(LongRuns, RefusesBadLimits) {
  for (const std::string bad :
       {"--time 90", "--time 0s", "--time -1h", "--time 1y", "--time infs", "--duty 0", "--duty 101",
        "--priority high", "--report mersenne-scan.db", "--within 5:9"}) {
    expect_refused(folder_, "prove 127 " + bad, bad.substr(0, bad.find(' ')));
    ASSERT_THAT(folder_.names(), testing::IsEmpty()) << bad;
  }
}

TEST_F(LongRuns, DutyAndMemoryChangeNoRow) {
  for (const std::string line : {"scan --range 2:300 --k 100000 --prove", "pm1 2689 --b1 300 --b2 20000"}) {
    EXPECT_EQ(output_of(folder_, line + " --no-db --device cpu --duty 60%"),
              output_of(folder_, line + " --no-db --device cpu"));
  }
  EXPECT_THAT(output_of(folder_, "hunt 4253 --no-db --device cpu --duty 60 --memory 1MB"),
              HasSubstr("4253,prime"));
}

TEST_F(LongRuns, MemoryGuidesTheBoundsThatPm1Chooses) {
  const std::string line = "pm1 100003 --no-db --device cpu --memory ";
  EXPECT_NE(output_of(folder_, line + "60KB"), output_of(folder_, line + "60MB"));
}

TEST_F(LongRuns, TheReportShowsTheRunAndThenThatItStopped) {
  Process process(folder_,
                  program_with(words_of("scan 1277 --bits 80 --device cpu --threads 1 --report r.html")));
  ASSERT_TRUE(eventually([&] { return folder_.has("r.html"); })) << process.err();
  EXPECT_THAT(folder_.read("r.html"), ContainsRegex("http-equiv='refresh'.*<code>scan</code> is running"));
  process.signal(SIGINT);
  ASSERT_EQ(process.wait().status, 130);
  EXPECT_THAT(folder_.read("r.html"), testing::AllOf(HasSubstr("is stopped"), Not(HasSubstr("refresh"))));
  output_of(folder_, "scan 11 --device cpu --report r.html");
  EXPECT_THAT(folder_.read("r.html"),
              testing::AllOf(HasSubstr("Factored"), Not(HasSubstr("<code>scan</code>"))));
}

TEST_F(LongRuns, AHuntTakesTheCheapFactorsOfAllItsInputFirstAndSaysWhereGimpsHasData) {
  Process process(folder_, program_with(words_of("hunt 1257787 1000003 138000133 --device cpu --threads 1")));
  ASSERT_TRUE(eventually([&] { return process.err().find("mersenne.org") != std::string::npos; }))
      << process.err();
  ASSERT_TRUE(eventually([&] { return process.err().find(" a small factor") != std::string::npos; }))
      << process.err();
  process.signal(SIGINT);
  const RunResult result = process.wait();
  EXPECT_THAT(result.err,
              ContainsRegex("[12] of 3 exponents survives?: about .* on cpu; [12] had a small factor"));
  EXPECT_EQ(result.err.find("GIMPS has"), result.err.rfind("GIMPS has"));
  EXPECT_THAT(output_of(folder_, "export 138000133"), HasSubstr("138000133,factored,3036002927"));
}

TEST_F(LongRuns, AHuntTakesAllOfAPipeThatEnds) {
  EXPECT_THAT(run_shell(folder_, "printf '1277\\n1279\\n' | mersenne-scan hunt - --device cpu").err,
              HasSubstr("2 of 2 exponents survive"));
}

TEST_F(LongRuns, AHuntDoesNotWaitForAPipeThatPauses) {
  Process process(folder_, program_with(words_of("hunt - --device cpu")), {.keep_input_open = true});
  process.send("exponent\n2203\n");
  EXPECT_TRUE(eventually([&] { return process.out().find("2203,prime") != std::string::npos; }));
}

TEST_F(LongRuns, APrimeIsAnnouncedByItsPlaceAmongTheKnownOnes) {
  folder_.write("worktodo.txt", "PRP=1,2,2203,-1\n");
  EXPECT_THAT(run("hunt 4253 -q --device cpu").err, HasSubstr("the 19th known Mersenne prime"));
  EXPECT_THAT(run("prove 9689 127 --device cpu").err,
              testing::AllOf(HasSubstr("21st known"), HasSubstr("12th known")));
  EXPECT_THAT(run("scan 3 --device cpu").err, HasSubstr("2nd known"));
  EXPECT_THAT(run("work --device cpu").err, HasSubstr("M2203 is a probable prime: it is the 16th known"));
}

TEST_F(LongRuns, StatusOfAFolderShowsEachLineOfItsQueue) {
  std::filesystem::create_directory(folder_ / "q");
  folder_.write("q/worktodo.txt", "Factor=N/A,1277,20,70\n; a remark\nTest=9941\nNonsense=1\n");
  EXPECT_THAT(run("status q --device cpu").out,
              ContainsRegex("3 lines\n  waiting .*Factor=.*waiting .*Test=9941\n  kept .*Nonsense"));
  Process process(folder_, program_with(words_of("work q --device cpu --threads 1")));
  nlohmann::json live;
  ASSERT_TRUE(eventually([&] { return (live = status(" q"))["queue"][0]["state"] == "running"; }))
      << process.err();
  EXPECT_EQ(live["jobs"][0]["kind"], "search");
  EXPECT_EQ(live["queue"][1]["state"], "waiting");
  EXPECT_GT(live["queue"][1]["seconds_left"], 0);
  EXPECT_TRUE(live["queue"][2]["seconds_left"].is_null());
  process.signal(SIGKILL);
  process.wait();
  EXPECT_EQ(run("resume q --within 9000:10000").out, "M9941: prime\n");
}

TEST_F(LongRuns, WorkTakesItsNamesFromTheOptionsOrTheOtherProgramsFiles) {
  const auto result_with = [&](const std::string& options) {
    folder_.write("worktodo.txt", "PRP=1,2,1277,-1\n");
    output_of(folder_, "work --no-db --device cpu" + options);
    return lines_of(folder_.read("results.json.txt")).back();
  };
  folder_.write("prime.ini", "[Email]\nusername = mail\n[PrimeNet]\nusername = ann\nComputerID = my pc\n");
  EXPECT_THAT(result_with(""), HasSubstr(R"("user":"ann","computer":"my pc")"));
  folder_.write("config.txt", "# -user old\n-log 5 -user bob\n");
  EXPECT_THAT(result_with(""), HasSubstr(R"("user":"bob","computer":"my pc")"));
  folder_.write("mfaktc.ini", "V5UserID=cy\n");
  EXPECT_THAT(result_with(""), HasSubstr(R"("user":"cy")"));
  EXPECT_THAT(result_with(" --user di --computer rig --proof-power 2"),
              HasSubstr(R"("user":"di","computer":"rig")"));
  EXPECT_TRUE(folder_.has("proof/1277-2.proof"));
}

TEST_F(LongRuns, AnEmptyQueueIsNoWorkLeft) {
  folder_.write("worktodo.txt", "");
  EXPECT_EQ(run("work --wait --time 0.3s --device cpu").status, 0);
  EXPECT_EQ(status()["run"]["command"], "work --wait --time 0.3s --device cpu");
}

TEST_F(LongRuns, WorkBehindALockIsWorkLeft) {
  for (const char* lock : {"worktodo.txt.lck", "results.json.txt.lck"}) {
    folder_.write("worktodo.txt", "Factor=1277,20,22\n");
    folder_.write(lock, "");
    EXPECT_EQ(run("work --time 1s --device cpu").status, 124) << lock;
    std::filesystem::remove(folder_ / lock);
  }
}

TEST_F(LongRuns, AStopAdvisesWhatStatusDoes) {
  std::filesystem::create_directory(folder_ / "w");
  folder_.write("w/worktodo.txt", "Factor=1277,70,80\n");
  const std::string advice = "`mersenne-scan resume w`";
  EXPECT_THAT(run("work w --time 0.5s --device cpu --threads 1").err,
              testing::AllOf(HasSubstr(advice), HasSubstr("keeps the time limit")));
  EXPECT_THAT(run("status w --device cpu").out, HasSubstr(advice));
  EXPECT_THAT(run_shell(folder_, "cd w; mersenne-scan resume").err,
              testing::AllOf(HasSubstr("repeat the command"), Not(HasSubstr(advice))));
}

TEST_F(LongRuns, NoEstimateIsOfZeroSeconds) {
  for (const std::string line : {"hunt 127", "plan 521", "status 521 --k 10"}) {
    const RunResult result = run(line + " --device cpu");
    EXPECT_THAT(result.out + result.err, ContainsRegex("about [1-9]")) << line;
  }
}

TEST_F(LongRuns, BareNumbersWithinAndTop) {
  folder_.write("37", "11\n23\n29\n");
  EXPECT_EQ(scanned_rows(folder_, "37 43 --within 20:25 --k 9"), "43,factored,431,1,5\n23,factored,47,1,1\n");
  EXPECT_EQ(output_of(folder_, "export 43"), kScanHeader + "43,factored,431,1,5\n");
  EXPECT_THAT(output_of(folder_, "export 37"),
              testing::AllOf(HasSubstr("23,factored"), Not(HasSubstr("43,"))));
  EXPECT_THAT(output_of(folder_, "status 43 --k 9"), HasSubstr("Nothing is uncovered"));
  EXPECT_THAT(output_of(folder_, "hunt 37 --device cpu"), HasSubstr("37,factored,223"));
  EXPECT_EQ(lines_of(output_of(folder_, "plan --range 1000:1100 --top 3 --device cpu")).size(), 4U);
}

}  // namespace
}  // namespace mersenne
