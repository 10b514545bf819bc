// `ecm`, `pp1`, `factor` and `show`, and what the other commands know of their work.
#include <csignal>

#include "tests/apps/scan_runs.h"

namespace mersenne {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const std::string kEcmHeader = "exponent,status,factor,b1,b2,curves,sigma\n";
const std::string kFactorHeader = "exponent,status,factor,digits,by\n";

class Factoring : public testing::Test {
 protected:
  std::string on_cpu(const std::string& line) const { return output_of(folder_, line + " --device cpu"); }
  std::string out(const std::string& line) const { return output_of(folder_, line); }

  const TemporaryFolder folder_;
};

TEST_F(Factoring, EcmPrintsOnlyNewFactors) {
  const std::string line = "ecm 137 15 --b1 2000 --b2 200000 --sigma 3:311860710";
  const RunResult first = run_program(folder_, words_of(line + " --device cpu"));
  EXPECT_EQ(first.out,
            kEcmHeader +
                "137,factored,32032215596496435569,2000,200000,1,3:311860710\n15,composite-exponent,,,,,\n");
  EXPECT_THAT(first.err,
              HasSubstr("32032215596496435569, of 20 digits, by the curve 3:311860710 in stage 2"));
  EXPECT_EQ(on_cpu(line), kEcmHeader + "137,no-factor,,2000,200000,1,\n15,composite-exponent,,,,,\n");
  EXPECT_EQ(on_cpu("ecm 137 2"),
            kEcmHeader + "137,no-factor,,11000,1100000,0,\n2,no-factor,,11000,1100000,0,\n");
  EXPECT_EQ(out("show 137 67 --cofactor"), "5439042183600204290159\n147573952589676412927\n");
}

TEST_F(Factoring, EcmSaysWhenItsAnswerRestsOnImportedCurves) {
  folder_.write("known.csv", "exponent,curves,b1\n1277,100000,50000\n67,100000,50000\n");
  out("import known.csv");
  on_cpu("factor 67");
  EXPECT_EQ(run_program(folder_, words_of("ecm 67 --digits 20 --device cpu -q")).err, "");
  const RunResult result = run_program(folder_, words_of("ecm 1277 --digits 20 --device cpu -q"));
  EXPECT_EQ(result.out, kEcmHeader + "1277,no-factor,,11000,1100000,0,\n");
  EXPECT_THAT(result.err, HasSubstr("no curve ran for 1 exponent, where no-factor rests on imported counts"));
  const RunResult own = run_program(folder_, words_of("ecm 1277 --digits 20 --curves 1 --device cpu -q"));
  EXPECT_THAT(own.out, testing::EndsWith(",1,\n"));
  EXPECT_EQ(own.err, "");
}

TEST_F(Factoring, RefusesWhatCannotRun) {
  for (const auto& [line, named] : {std::pair{"ecm 67 --b2 100", "--b2 needs --b1"},
                                    {"ecm 67 --b1 100 --b2 50", "below --b1"},
                                    {"ecm 67 --b1 100 --digits 30", "--digits"},
                                    {"ecm 67 --digits 66", "--digits"},
                                    {"ecm 67 --curves 0", "--curves"},
                                    {"ecm 67 --sigma 0:5", "singular"},
                                    {"ecm 11 --sigma 3:2047", "singular modulo M11"},
                                    {"ecm 67 --sigma 1:9", "neither"},
                                    {"ecm 67 --sigma 3:4294967295 --curves 2", "last of their kind"},
                                    {"ecm 10000019 --memory 10MB", "one curve on M10000019 needs 123 MB"},
                                    {"ecm 67 --save nowhere/saved.txt", "--save"},
                                    {"ecm 67 --save x --out x", "the same file"},
                                    {"ecm 4294967311", "4294967311"},
                                    {"pp1 67", "needs --b1"},
                                    {"pp1 67 --b1 100 --b2 50", "below --b1"},
                                    {"pp1 67 --b1 9 --start 4/2", "repeat at once"},
                                    {"pp1 67 --b1 9 --start 1/0", "--start"},
                                    {"show 15 --cofactor", "not prime"}})
    expect_refused(folder_, line, named);
  EXPECT_THAT(folder_.names(), testing::IsEmpty());
}

TEST_F(Factoring, GmpEcmResumesSavedCurves) {
  on_cpu("ecm 137 --b1 2000 --b2 2000 --sigma 3:311860710 --save saved.txt");
  EXPECT_EQ(
      folder_.read("saved.txt"),
      "METHOD=ECM; PARAM=3; SIGMA=311860710; B1=2000; N=2^137-1; X=0x14b2c391f8d40034c0280899a45ca8a4102; "
      "CHECKSUM=234549599; PROGRAM=mersenne-scan;\n");
  // Its stage 1 finds smaller factors, and the line leaves those out.
  on_cpu("ecm 10007 --b1 30 --b2 30 --sigma 0:114 --curves 2 --save saved.txt");
  EXPECT_THAT(run_shell(folder_, "head -1 saved.txt | ecm -resume - 2000 200000").out,
              HasSubstr("step 2: 32032215596496435569"));
  EXPECT_THAT(run_shell(folder_, "grep SIGMA=115 saved.txt | ecm -resume - 30 400").out,
              HasSubstr("Factor found in step 2"));
}

TEST_F(Factoring, CurvesThatCouldNotBeSavedAreWrittenOnResuming) {
  const std::string filler = std::string(1 << 20, ' ') + '\n';  // it passes the size limit below
  // The first fails after its only batch, which finds a factor, and the second between two batches.
  for (const auto& [line, curves, row] :
       {std::tuple{"ecm 137 --b1 2000 --b2 2e5 --sigma 3:311860710", 1U,
                   "137,factored,32032215596496435569,"},
        {"ecm 1277 --b1 100 --b2 100 --curves 40", 40U, "1277,no-factor,,100,100,40,"}}) {
    folder_.write("saved.txt", filler);
    const RunResult failed = run_shell(folder_, std::string("ulimit -f 1000; mersenne-scan ") + line +
                                                    " --save saved.txt --device cpu --threads 1");
    EXPECT_EQ(failed.status, 1) << failed;
    EXPECT_THAT(failed.err, HasSubstr("saved.txt"));
    folder_.write("saved.txt", "");
    EXPECT_THAT(out("resume"), HasSubstr(row));
    EXPECT_EQ(lines_of(folder_.read("saved.txt")).size(), curves) << line;
  }
}

TEST_F(Factoring, TenKillsLoseNoFactorAndCountNoCurveTwice) {
  // Only the last of these curves finds the factor.
  const std::string line =
      "ecm 149 --b1 1601 --b2 36947 --sigma 0:211684731 --curves 100 --threads 1 --device cpu";
  const std::string checkpoint = "mersenne-scan.checkpoints/M149.ecm";
  for (int kills = 0; kills < 10; ++kills) {
    std::error_code ignored;
    const auto written = [&] { return std::filesystem::last_write_time(folder_ / checkpoint, ignored); };
    const auto before = written();
    Process process(folder_, program_with(words_of(line + " --checkpoint-seconds 0 --duty 5")));
    ASSERT_TRUE(eventually([&] { return written() > before || !process.running(); }));
    process.signal(SIGKILL);
    ASSERT_TRUE(process.wait().killed);
  }
  EXPECT_EQ(out(line), kEcmHeader + "149,factored,86656268566282183151,1601,36947,100,0:211684830\n");
  EXPECT_THAT(out("show 149"),
              AllOf(HasSubstr("found by ecm"), ContainsRegex(" (100|[1-9]?[0-9]) curves with")));
}

TEST_F(Factoring, FactorGivesEveryKindOfLastRow) {
  EXPECT_EQ(on_cpu("factor 11 2 15 127 101 11 --no-db"),
            kFactorHeader +
                "11,factored,23,2,search\n11,fully-factored,89,2,\n2,prime,,,\n15,composite-exponent,,,\n127,"
                "prime,,,\n"
                "101,factored,7432339208719,13,p-1\n101,fully-factored,341117531003194129,18,\n"
                "11,factored,23,2,search\n11,fully-factored,89,2,\n");
  EXPECT_THAT(folder_.names(), testing::IsEmpty());
  folder_.write(
      "known.csv",
      "exponent,b1,b2,curves\n4079,11000,1100000,100\n113,11000,1100000,100\n1277,11000,1100000,100\n");
  folder_.write("factors.csv", "exponent,factor\n113,3391\n");
  out("import known.csv factors.csv");
  EXPECT_THAT(
      on_cpu("factor 4079 1277 113 --digits 20 --new"),
      testing::MatchesRegex(kFactorHeader +
                            "(4079,factored,[^\n]*\n)+4079,composite-cofactor,,1[0-9]{3},\n1277,composite-"
                            "cofactor,2601[0-9]*,385,\n" +
                            "113,factored,23279,5,search\n.*113,fully-factored,1066818132868207,16,\n"));
}

TEST_F(Factoring, FactorGoesOnToCurvesAndItsRowsImport) {
  on_cpu("factor 137 --digits 30 --out rows.csv");
  const auto in_order = [](const std::string& found, const std::string& left) {
    return ContainsRegex("137,factored," + found + ",(ecm|p.1)\n137,fully-factored," + left + ",\n");
  };
  // Random curves may find either prime first.
  const std::string smaller = "32032215596496435569,20", larger = "5439042183600204290159,22";
  EXPECT_THAT(folder_.read("rows.csv"), testing::AnyOf(in_order(smaller, larger), in_order(larger, smaller)));
  out("import rows.csv --db other.db");
  EXPECT_THAT(out("show 137 --db other.db"),
              AllOf(HasSubstr("is fully factored"), HasSubstr("digits, imported\n")));
}

TEST_F(Factoring, ViewsKnowCurvesAndWhoseAFactorIs) {
  on_cpu("ecm 1277 --b1 100 --b2 1000 --curves 3 --sigma 0:6 --out rows.csv");
  on_cpu("ecm 1277 --b1 100 --b2 1000 --curves 3 --sigma 0:8 --db other.db");
  on_cpu("pp1 71 --b1 113 --b2 283");
  out("merge other.db");
  out("merge other.db");
  const std::string result = "M1277 completed 60 ECM curves, B1=11000, B2=1100000, Wi8: 0\n";
  folder_.write("results.txt", result + result + "M71 has a factor: 228479\n");
  out("import results.txt rows.csv");
  out("import results.txt");
  EXPECT_THAT(
      out("show 1277 71 31"),
      AllOf(HasSubstr("done to 20 digits"), HasSubstr(" 5 curves with B1 = 100 and B2 = 1,000\n"),
            HasSubstr("120 curves with B1 = 11,000 and B2 = 1,100,000, imported and unverified"),
            HasSubstr("228479, of 6 digits, found by p+1, imported too"),
            HasSubstr("48544121, of 8 digits, found by p+1, ours alone"), HasSubstr("is not in the ledger")));
  EXPECT_THAT(out("status"), ContainsRegex("5 curves of our own, and 120 imported\n +20 digits +1"));
  EXPECT_THAT(out("status --format jsonl"),
              HasSubstr(R"("ecm":{"curves":5,"imported_curves":120,"by_digits":{"20":1}})"));
  EXPECT_THAT(out("export --summary"), HasSubstr(",20,5,120\n"));
  const std::string page = out("report");
  EXPECT_THAT(page.substr(page.find("ours alone")),
              AllOf(HasSubstr("48544121"), Not(HasSubstr("228479")), HasSubstr("20 digits")));
}

TEST_F(Factoring, WorkRunsLinesOfEcmAndPPlus1) {
  const std::string aid(32, 'C');
  folder_.write("worktodo.txt", "ECM2=" + aid +
                                    ",1,2,1277,-1,100,1000,3\n"
                                    "ECM2=1,2,1277,-1,100,1000,4\n"
                                    "ECM=N/A,1,2,149,-1,1601,36947,50,211684830\n"
                                    "Pplus1=1,2,71,-1,113,283,1,\"228479\"\n"
                                    "Pplus1=1,2,1277,-1,100,100,2\n");
  on_cpu("work .");
  EXPECT_EQ(folder_.read("worktodo.txt"), "");
  EXPECT_THAT(
      lines_of(folder_.read("results.json.txt")),
      testing::UnorderedElementsAre(
          AllOf(HasSubstr(R"("NF","exponent":1277,"worktype":"ECM","b1":100,"b2":1000,)"),
                HasSubstr(R"("curves":3)"), HasSubstr(aid)),
          HasSubstr(R"("curves":4)"),
          AllOf(HasSubstr(R"("factors":["86656268566282183151"])"),
                HasSubstr(R"("curves":1,"stage":2,"sigma":211684830)")),
          AllOf(HasSubstr(R"("P+1","b1":113,"b2":283,"factors":["48544121"],"known-factors":["228479"])"),
                HasSubstr(R"("start":"2/7")")),
          AllOf(HasSubstr(R"("start":"6/5")"), Not(HasSubstr("b2")))));
  out("import results.json.txt");
  EXPECT_THAT(out("status"), HasSubstr("8 curves of our own, and 0 imported"));
  EXPECT_THAT(out("show 149"), HasSubstr("ours alone"));
  out("import results.json.txt --db other.db");
  EXPECT_THAT(out("status --db other.db"), HasSubstr("0 curves of our own, and 7 imported"));
}

}  // namespace
}  // namespace mersenne
