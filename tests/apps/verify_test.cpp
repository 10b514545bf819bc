// `verify` and `selftest`, as a user runs them.
#include <gmock/gmock.h>

#include "core/ledger/ledger.h"
#include "tests/support/program.h"

namespace mersenne {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kResultsHeader = "exponent,status,factor,k_from,k_to\n";

RunResult verify_text(const std::string& text, const Words& options = {}) {
  const TemporaryFolder folder;
  folder.write("r.csv", text);
  Words words{"verify", "r.csv"};
  words.insert(words.end(), options.begin(), options.end());
  return run_program(folder, words);
}

TEST(Verify, AcceptsWhatScanAndExportWrite) {
  const RunResult run = run_shell(TemporaryFolder(), R"(set -e
    scan="mersenne-scan scan --device cpu --range 2:300 --exponents 15,11,11 --k 2000"
    $scan --out a.csv; $scan --all-factors --format jsonl --out b.jsonl; $scan --format legacy --out c.csv
    mersenne-scan scan --device cpu --exponents 11,29,138000133 --bits 8:20 --out d.csv
    mersenne-scan export --out e.csv
    for file in a.csv b.jsonl c.csv d.csv e.csv mersenne-scan.db; do mersenne-scan verify $file; done
    gzip <a.csv | mersenne-scan verify -)");
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_EQ(run.out, "");
}

TEST(Verify, NamesWrongDivisorsInALegacyFile) {
  const RunResult run = verify_text(
      "p,divisor,searchedMersenne,detailedCheck,passedAllTests\n37,223,True,True,False\n"
      "61,3202882762801,True,True,False\n89,618970019642690137449562111,True,True,False\n"
      "7901,20975558999,True,True,False\n67,0,True,False,True\n"
      "263,14821387422376473014217086081112052205218558037201992197050570753012880593911807,True,True,"
      "False\n");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(lines_of(run.out), ElementsAre("r.csv:3: p = 61: 3202882762801 is no divisor of M_p",
                                             "r.csv:4: p = 89: the number listed is M_p itself",
                                             "r.csv:5: p = 7901: 20975558999 divides M_p, but is composite",
                                             "r.csv:7: p = 263: the number listed is M_p itself"));
  EXPECT_THAT(run.err, HasSubstr("1 row could not be checked"));
}

TEST(Verify, NamesEachKindOfFalseClaim) {
  const std::pair<const char*, const char*> cases[] = {
      {"138000133,no-factor,,1,1000000000000", "holds the factor 3036002927, at k = 11"},
      {"138001471,factored,317127380359,1,1149", "holds the factor 1380014711"},
      {"137,no-factor,,19850518918248920000,19850518918248921000", "5439042183600204290159"},
      {"11,factored,23,1,1\n11,no-factor,,1,3", ":3: p = 11: its range holds the factor 23"},
      {"37,factored,223,1,4", "not at the end"},
      {"15,no-factor,,1,10", "the exponent is composite"},
      {"17,composite-exponent,,,", "the exponent is prime"},
      {"67,prime,,,", "M_p is composite"},
      {"127,composite,,,", "M_p is prime"},
  };
  for (const auto& [row, reason] : cases) {
    const RunResult run = verify_text(kResultsHeader + row + "\n", {"--sample", "10000"});
    EXPECT_EQ(run.status, 1) << row << run;
    EXPECT_THAT(run.out, HasSubstr(reason));
  }
}

TEST(Verify, GoesOnPastAnUnreadableRow) {
  const RunResult unreadable = verify_text(kResultsHeader + "x,prime,,,\n31,prime,,,\n");
  EXPECT_EQ(unreadable.status, 2);
  EXPECT_THAT(unreadable.out, HasSubstr("r.csv"));
  EXPECT_EQ(verify_text(kResultsHeader + "x,prime,,,\n67,prime,,,\n").status, 1);
  EXPECT_EQ(verify_text("").status, 2);
  EXPECT_EQ(run_program({"verify", "absent.csv"}).status, 2);
}

TEST(Verify, FindsFalseClaimsInALedger) {
  const TemporaryFolder folder;
  {
    Ledger ledger(folder / "l.db", {});
    const SearchedRange searched[] = {{37, {1, 3}}, {43, {1, 100}}, {67, {1, 10}}};
    const FoundFactor factors[] = {{37, 3}, {67, 4}};
    ledger.record(searched, factors);
    ledger.record_verdict({.exponent = 101, .status = TestStatus::Prime, .iterations = 99, .res64 = 0});
  }
  const RunResult run = run_program(folder, {"verify", "l.db"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(lines_of(run.out), ElementsAre(HasSubstr("67"), HasSubstr("p = 101: M_p is composite"),
                                             HasSubstr("p = 43: its range holds the factor 431")));
}

TEST(Selftest, PassesOnTheCpuAndRefusesAnAbsentDevice) {
  const RunResult run = run_program({"selftest", "--device", "cpu"});
  EXPECT_EQ(run.status, 0) << run;
  for (const char* subject :
       {"to 2^96", "to 2^256", "primality", "orders", "cycles", "prp", "checks passed"}) {
    EXPECT_THAT(run.out, HasSubstr(subject));
  }
  EXPECT_EQ(run_program({"selftest", "--device", "cuda:99"}).status, 2);
}

TEST(SelftestFull, PassesOnEveryDevice) {
  const RunResult run = run_program({"selftest", "--full", "--device", "all"});
  EXPECT_EQ(run.status, 0) << run;
}

}  // namespace
}  // namespace mersenne
