// Every command gives the same account of an exponent.

#include "core/ledger/claims.h"
#include "core/ledger/ledger.h"
#include "tests/apps/scan_runs.h"

namespace mersenne {
namespace {

using testing::HasSubstr;

class OneAccount : public testing::Test {
 protected:
  RunResult run(const std::string& line) const {
    return run_program(folder_, words_of(line + " --device cpu"));
  }

  void store(const LedgerEntry& entry) const { Ledger(folder_ / "mersenne-scan.db", {}).absorb({&entry, 1}); }

  void import(const std::string& text) const {
    folder_.write("known.csv", text);
    output_of(folder_, "import known.csv");
  }

  const TemporaryFolder folder_;
};

// As an earlier release has imported it.
TEST_F(OneAccount, NoClaimHidesAKnownPrime) {
  LedgerEntry entry{.exponent = 4253};
  add_claim(entry, TestStatus::Composite);
  store(entry);
  EXPECT_THAT(run("plan 4253").out, HasSubstr("\n4253,"));
  EXPECT_THAT(run("prove 4253 --skip-known --iterations 5").out, HasSubstr("\n4253,"));
  EXPECT_THAT(run("hunt 4253").out, HasSubstr("4253,prime,,ll"));
}

TEST_F(OneAccount, ACompositeWithTheResidueOfAPrimeIsTestedAgainByAHuntToo) {
  store({.exponent = 521, .verdicts = {{521, TestMethod::LucasLehmer, TestStatus::Composite, 519, 0}}});
  EXPECT_THAT(run("hunt 521").out, HasSubstr("521,prime,,ll"));
}

TEST_F(OneAccount, OneHuntSettlesTwoResiduesThatDisagree) {
  store({.exponent = 1277,
         .verdicts = {{1277, TestMethod::LucasLehmer, TestStatus::Composite, 1275, 5},
                      {1277, TestMethod::LucasLehmer, TestStatus::Composite, 1275, 6}}});
  EXPECT_THAT(output_of(folder_, "status --format jsonl"), HasSubstr(R"("disputed":1,)"));
  EXPECT_THAT(run("hunt 1277").out, HasSubstr("1277,composite,,ll"));
  EXPECT_THAT(output_of(folder_, "status --format jsonl"), HasSubstr(R"("disputed":0,)"));
  EXPECT_THAT(output_of(folder_, "export"), HasSubstr("1277,composite"));
}

TEST_F(OneAccount, PerfectTakesOurPrpVerdictButNoFilesWord) {
  run("prove 1277 --method prp");
  const RunResult result = run("perfect 1277");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("its PRP residue ends in 076D5C08E15214ED"));
  import("exponent,status,factor\n1619,prime,\n1753,composite,\n");
  for (const std::string exponent : {"1619", "1753"})
    EXPECT_THAT(run("perfect " + exponent).err, HasSubstr("its Lucas-Lehmer residue"));
}

TEST_F(OneAccount, PerfectOnlyReadsALedgerThatHasTheProof) {
  run("prove 127");
  const Ledger in_use(folder_ / "mersenne-scan.db", {});
  const RunResult result = run("perfect 127");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(
      result.out,
      testing::StartsWith("14474011154664524427946373126085988481573677491474835889066354349131199152128"));
}

TEST_F(OneAccount, ByNamesWhatFoundTheFactorFirst) {
  import("4219,1634011915849\n67,193707721\n");
  run("scan --exponents 4219 --bits 41");
  run("scan --exponents 2689 --bits 24");
  run("pm1 67 2689 4457 --b1 300 --b2 3000");
  run("scan --exponents 4457 --bits 24");
  import("2689,7158119\n4457,1631263\n");
  output_of(folder_, "merge mersenne-scan.db --db merged.db");
  for (const std::string ledger : {"mersenne-scan.db", "merged.db"}) {
    EXPECT_EQ(run("hunt 4219 67 2689 4457 --db " + ledger).out,
              "exponent,status,factor,by\n4219,factored,1634011915849,import\n67,factored,193707721,import\n"
              "2689,factored,7158119,search\n4457,factored,1631263,p-1\n");
  }
}

TEST_F(OneAccount, ADoubleCheckSaysWhetherItsResidueMatches) {
  import(R"({"status":"C","exponent":1277,"worktype":"LL","res64":"1111111111111111"})");
  const std::string mismatch = "5613A480590E78BA does not match 1111111111111111, that of an imported test";
  EXPECT_THAT(run("prove 1277 --shift random --quiet").err, HasSubstr(mismatch));
  folder_.write("worktodo.txt", "DoubleCheck=1277,60,1\n");
  EXPECT_THAT(
      run("work").err,
      testing::AllOf(HasSubstr(mismatch), HasSubstr("5613A480590E78BA matches that of our earlier test")));
}

}  // namespace
}  // namespace mersenne
