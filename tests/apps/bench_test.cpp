#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/apps/scan_runs.h"

namespace mersenne {
namespace {

using testing::ContainsRegex;

RunOptions with_scratch_in(const TemporaryFolder& folder) {
  return {.environment = {"TMPDIR=" + folder.path().string()}};
}

TEST(BenchCommand, PrintsATableAndLeavesNoFile) {
  const TemporaryFolder folder;
  const RunResult run = run_program(folder, words_of("bench deep all --device cpu --threads 1 --seconds 0.1"),
                                    with_scratch_in(folder));
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.out, ContainsRegex("\ndeep +p = 138000001, bits 76:77 .*k/s "));
  EXPECT_THAT(run.out, ContainsRegex("\nall, scaled .* 31,354 of 78,498 factored\n"));
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}

TEST(BenchCommand, PrintsJson) {
  const RunResult run = run_program(words_of(
      "bench 4e9:64 1e6:90 --device cpu --threads 1 --kernel montgomery --seconds 0.1 --format json"));
  ASSERT_EQ(run.status, 0) << run;
  const auto document = nlohmann::json::parse(run.out);
  EXPECT_EQ(document["version"], 1);
  EXPECT_EQ(document["kernel"], "montgomery");
  ASSERT_EQ(document["results"].size(), 2);
  EXPECT_EQ(document["results"][0]["workload"], "4000000000:64");
  EXPECT_GT(document["results"][1]["ghz_days_per_day"], 0);
}

TEST(BenchCommand, RefusesBadUsageBeforeMeasuring) {
  const TemporaryFolder folder;
  expect_refused(folder, "bench deep dep", "'dep' is no workload");
  expect_refused(folder, "bench 1e6:97", "the level of '1e6:97'");
  expect_refused(folder, "bench 1e6:20", "the level of '1e6:20'");
  expect_refused(folder, "bench x:70", "the exponent of 'x:70'");
  for (const std::string seconds : {"0", "nan", "5s"}) {
    expect_refused(folder, "bench --seconds " + seconds, "--seconds: '" + seconds + "'");
  }
}

TEST(BenchCommand, StopsOnASignalWithNoFigureAndNoFile) {
  const TemporaryFolder folder;
  Process process(folder, program_with(words_of("bench deep --device cpu --seconds 1000")),
                  with_scratch_in(folder));
  ASSERT_TRUE(eventually([&] { return !folder.names().empty(); }));
  process.signal(SIGINT);
  const RunResult run = process.wait();
  EXPECT_EQ(run.status, 128 + SIGINT) << run;
  EXPECT_THAT(run.out, testing::Not(testing::HasSubstr("k/s")));
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}

// Stand-ins print fixed figures, in the layout of the real programs.
class ComparePeers : public testing::Test {
 protected:
  std::string stand_in(const std::string& name, const std::string& script) {
    const auto path = folder_.write(name, "#!/bin/bash\n" + script);
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    return path;
  }

  RunResult compare(Words words) {
    const std::string ours = stand_in("our program", R"(
      result() { echo "{\"workload\":\"$1\",\"work\":\"\",\"$2\":$3,\"checked\":\"\"},"; }
      case $* in
        *prove) result prove us_per_iteration 200.0 ;;
        *montgomery*) result deep ghz_days_per_day 1100.0 ;;
        *) result deep ghz_days_per_day 2500.0
           if [[ $* == *sweep ]]; then result 1000003:64 ghz_days_per_day 3000.0; result 1000003:90 ghz_days_per_day 900.0; fi
      esac)");
    words.insert(words.begin(), {source_path("scripts/compare-peers"), "--program", ours});
    return Process(folder_, words).wait();
  }

  TemporaryFolder folder_;
};

TEST_F(ComparePeers, PrintsRatiosAboveOneWhereWeAreFaster) {
  const std::string mfaktc = stand_in("mfaktc", "printf 'rate %s\\n' 10.00 1000.00 1200.00");
  const std::string prpll =
      stand_in("prpll", "echo '136279841 OK     20000 6a5c8b8989125413  300 ETA 11:00; Z=30'");
  const RunResult run = compare({"--mfaktc", mfaktc, "--prpll", prpll, "--sweep"});
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.out, ContainsRegex("\ndeep +mfaktc +GHz-days/day +2500.0 +1000.0 +2.50x\n"));
  EXPECT_THAT(run.out, ContainsRegex("\ndeep, montgomery [^\n]* 1.10x\n"));
  EXPECT_THAT(run.out, ContainsRegex("\n1000003:64 [^\n]* 3.00x\n"));
  EXPECT_THAT(run.out, ContainsRegex("\n1000003:90 [^\n]* 900.0 +too long +-\n"));
  EXPECT_THAT(run.out, ContainsRegex("\nprove +PRPLL [^\n]* 1.50x\n"));
}

TEST_F(ComparePeers, FailsWithThePeersOwnWords) {
  const RunResult run = compare({"--mfakto", stand_in("mfakto", "echo 'no device here'; exit 1")});
  EXPECT_EQ(run.status, 1) << run;
  EXPECT_THAT(run.err, ContainsRegex("mfakto gave no figure.*no device here"));
  EXPECT_EQ(compare({"--mfactor", "absent"}).status, 2);
}

}  // namespace
}  // namespace mersenne
