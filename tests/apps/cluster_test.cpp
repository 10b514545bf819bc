// scripts/slurm-scan, with an sbatch that runs each job on the spot. tests/full/slurm.sh uses a real one.
#include <gmock/gmock.h>

#include "core/ledger/ledger.h"
#include "tests/support/program.h"

namespace mersenne {
namespace {

constexpr std::string_view kInstantSbatch = R"(#!/bin/bash
last=0
if [[ $* == *--refuse* ]]; then echo 'sbatch: error: Invalid job array specification' >&2; exit 1; fi
while [[ $1 == -* ]]; do
  echo "$1" >>sbatch-options
  [[ $1 != --array=* ]] || last=${1##*-}
  shift
done
for ((task = 0; task <= last; ++task)); do
  SLURM_ARRAY_TASK_ID=$task bash "$@" >>job-log 2>&1
  echo $? >>job-statuses
done
echo '41;cluster'
)";

class SlurmScript : public testing::Test {
 protected:
  SlurmScript() {
    std::filesystem::permissions(folder.write("sbatch", kInstantSbatch), std::filesystem::perms::owner_all);
    std::filesystem::create_symlink(source_path("scripts/slurm-scan"), folder / "slurm-scan");
  }

  RunResult submit(const std::string& arguments) {
    return run_shell(folder, "PATH=$PWD:$PATH bash slurm-scan --program mersenne-scan " + arguments);
  }
  std::string output_of(const std::string& script) { return run_shell(folder, script).out; }

  TemporaryFolder folder;
};

TEST_F(SlurmScript, ThreeShardsGiveTheSingleRunsRowsAndSurvivors) {
  for (const std::string question : {"--range 2:5000 --k 3000", "--exponents 1277 --bits 30:35"}) {
    const RunResult run = submit("--shards 3 --dir run -- --device cpu " + question);
    ASSERT_EQ(run.out, "41 41\n") << run;
    EXPECT_EQ(folder.read("run/results.csv"),
              output_of("mersenne-scan scan --device cpu --db one.db " + question));
    const std::string survivors = output_of("mersenne-scan export --db one.db | grep -v factored");
    EXPECT_THAT(survivors, testing::HasSubstr("1277,no-factor"));
    EXPECT_EQ(output_of("mersenne-scan export --db run/merged.db | grep -v factored"), survivors);
    EXPECT_EQ(output_of("sort -u job-statuses"), "0\n");
    EXPECT_EQ(output_of("grep -c 'nothing searched' job-log; rm -r job-log run one.db"), "1\n");
  }
}

TEST_F(SlurmScript, OnlyTheShardsRecheck) {
  const std::string question = "1061 1277 --k 1000 --device cpu";
  const std::string rows = output_of("mersenne-scan scan --db known.db " + question);
  for (const std::string& named : {question, std::string("--device cpu")}) {
    ASSERT_EQ(submit("--shards 2 --dir run --from known.db -- --recheck " + named).status, 0);
    EXPECT_EQ(folder.read("run/results.csv"), rows);
    EXPECT_EQ(output_of("grep -c 'recomputed by GMP' job-log; rm -r job-log run"), "2\n");
  }
}

TEST_F(SlurmScript, ARecheckCoversAllThatTheShardsHaveDone) {
  const std::string recheck = "--shards 3 --dir run -- --recheck --device cpu";
  EXPECT_THAT(submit(recheck).err, testing::HasSubstr("--recheck needs --from LEDGER"));
  output_of("mersenne-scan scan --range 1000:1500 --k 100 --device cpu --db known.db");
  const std::string exponents = "cut -d , -f 1 run/results.csv | sort -u";
  for (const std::string from : {"", "--from known.db "}) {
    ASSERT_EQ(submit(from + "--shards 3 --dir run -- --range 500:2000 --k 100 --device cpu").status, 0);
    const std::string searched = output_of(exponents);
    output_of("rm run/merged.db");  // as if the merge job had not run
    ASSERT_EQ(submit(from + recheck).status, 0);
    EXPECT_EQ(output_of(exponents + "; rm -r run"), searched);
  }
}

TEST_F(SlurmScript, ARecheckThatFindsAMissedFactorStillGivesItsResults) {
  Ledger(folder / "known.db", {}).record(std::vector<SearchedRange>{{43, {1, 100}}, {1277, {1, 500}}}, {});
  for (int time = 0; time < 2; ++time) {
    ASSERT_EQ(submit("--shards 2 --dir run --from known.db -- --recheck --device cpu").status, 0);
    EXPECT_THAT(folder.read("run/results.csv"), testing::HasSubstr("43,factored,431,")) << time;
    // The merge job fails only while the contradiction is news.
    EXPECT_EQ(output_of("tail -1 job-statuses"), time == 0 ? "1\n" : "0\n");
  }
}

TEST_F(SlurmScript, AHuntStartsFromALedgerAndGivesTheSingleRunsPrimes) {
  output_of("echo 'M1277 is not prime. Res64: 5613A480590E78BA' | mersenne-scan import - --db known.db");
  const RunResult run = submit("--shards 3 --dir run --from known.db -- hunt --range 2:1300 --device cpu");
  ASSERT_EQ(run.out, "41 41\n") << run;
  const std::string primes = " | grep ,prime, | cut -d , -f 1";
  EXPECT_EQ(output_of("cat run/results.csv" + primes),
            output_of("mersenne-scan hunt --range 2:1300 --device cpu" + primes));
  EXPECT_EQ(output_of("grep -h ^1277, run/shard-*.csv"), "1277,composite,,import\n");
  EXPECT_EQ(output_of("grep -c survive job-log"), "3\n");  // the merge job found nothing open
}

TEST_F(SlurmScript, FactorGivesTheSingleRunsPrimesAndEcmSharesItsCurves) {
  const std::string factor = "factor 67 15 101 103 --digits 20 --device cpu";
  ASSERT_EQ(submit("--shards 2 --dir run -- " + factor).out, "41 41\n");
  EXPECT_THAT(folder.read("run/results.csv"), testing::HasSubstr("101,factored,7432339208719,"));
  EXPECT_EQ(output_of("cut -d , -f 1-4 run/results.csv"),
            output_of("mersenne-scan " + factor + " | cut -d , -f 1-4"));

  ASSERT_EQ(submit("--shards 2 --dir curves -- ecm 1277 --b1 300 --b2 300 --curves 6 --device cpu").out,
            "41 41\n");
  EXPECT_EQ(
      folder.read("curves/results.csv"),
      "exponent,status,factor,b1,b2,curves,sigma\n1277,no-factor,,300,300,3,\n1277,no-factor,,300,300,3,\n");
}

TEST_F(SlurmScript, AFactorOfEcmStaysInTheResultsWhenItIsSubmittedAgain) {
  for (int time = 0; time < 2; ++time) {
    ASSERT_EQ(
        submit(
            "--shards 2 --dir run -- ecm 137 --b1 2000 --b2 2e5 --sigma 3:311860710 --curves 2 --device cpu")
            .status,
        0);
    EXPECT_EQ(output_of("grep -c 137,factored,32032215596496435569, run/results.csv"), "1\n") << time;
  }
}

TEST_F(SlurmScript, WordsReachTheJobsIntact) {
  folder.write("it's \"a\" $(list).csv", "37\n");
  const RunResult run =
      submit(R"(--shards=2 --dir 'a b%' --sbatch '--comment=x y' -- it*.csv --format jsonl)");
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_THAT(folder.read("a b%/results.jsonl"), testing::HasSubstr("\"223\""));
  EXPECT_THAT(folder.read("sbatch-options"), testing::HasSubstr("\n--comment=x y\n"));
  EXPECT_THAT(folder.read("sbatch-options"), testing::HasSubstr("/a b%%/shard-%a.log\n"));
}

TEST_F(SlurmScript, LosesNoResultsWhenAJobIsRefused) {
  const std::string run = "--shards 2 --dir 'a run' ";
  const std::string listing = "find 'a run' | sort; cat 'a run'/*.csv";
  ASSERT_EQ(submit(run + "-- --range 2:99 --k 9 --device cpu").status, 0);
  const std::string before = output_of(listing);
  const std::string results = folder.read("a run/results.csv");

  const std::string deeper = " -- --range 2:99 --k 99 --device cpu";
  EXPECT_EQ(submit(run + "--sbatch --refuse" + deeper).status, 1);
  EXPECT_EQ(output_of(listing), before);

  const RunResult no_merge = submit(run + "--merge-sbatch --refuse" + deeper);
  EXPECT_EQ(no_merge.status, 1);
  EXPECT_THAT(no_merge.err, testing::HasSubstr("a run/earlier-"));
  EXPECT_FALSE(folder.has("a run/results.csv"));
  EXPECT_EQ(output_of("cat 'a run'/earlier-*/results.csv"), results);
}

TEST_F(SlurmScript, RefusesWhatTheJobsCouldNotRun) {
  const std::pair<std::string, std::string> cases[] = {{"--shards 0 -- --range 2:9", "--shards"},
                                                       {"--shards 2 --range 2:9", "--range"},
                                                       {"--shards 2 -- --range 2:9 --db=x", "--db"},
                                                       {"--shards 2 -- --range 2:9 -o x", "-o"},
                                                       {"--shards 2 -- --range 2:9 --bitz 30", "--bitz"},
                                                       {"--shards 2 -- -", "'-'"},
                                                       {"--shards 2 --dir", "--dir"}};
  for (const auto& [arguments, named] : cases) {
    const RunResult run = submit(arguments);
    EXPECT_EQ(run.status, 2) << arguments;
    EXPECT_THAT(run.err, testing::HasSubstr(named));
  }
  EXPECT_FALSE(folder.has("sbatch-options"));
}

}  // namespace
}  // namespace mersenne
