// The ledger and a run, as people, spreadsheets and terminals see them.
#include <gmpxx.h>

#include "tests/apps/scan_runs.h"

namespace mersenne {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(Views, NameAProbablePrimeUntilItIsProved) {
  const TemporaryFolder folder;
  EXPECT_EQ(scanned_rows(folder, "--exponents 521,1277 --bits 20 --prove --method prp"),
            "521,probable-prime,,,\n1277,composite,,,\n");
  EXPECT_THAT(output_of(folder, "status"), HasSubstr("for `prove` to confirm: M521\n"));
  EXPECT_THAT(output_of(folder, "status --format jsonl"), HasSubstr(R"("probable_primes":[521])"));
  EXPECT_EQ(output_of(folder, "export --status probable-prime"), kScanHeader + "521,probable-prime,,,\n");
  EXPECT_THAT(output_of(folder, "export --summary"), HasSubstr("\n521,probable-prime,"));
  EXPECT_THAT(output_of(folder, "export --summary --status no-factor"), Not(HasSubstr("521")));
  EXPECT_EQ(output_of(folder, "export --exponents 1277"), kScanHeader + "1277,composite,,,\n");
  EXPECT_EQ(output_of(folder, "prove 521 --format jsonl"),
            R"({"exponent":521,"method":"ll","iterations":519,"status":"prime","res64":"0000000000000000"})"
            "\n");
  EXPECT_EQ(output_of(folder, "export --status probable-prime"), kScanHeader);
}

TEST(Views, ShowAFactorOfOver256Bits) {
  const TemporaryFolder folder;
  const std::string large = mpz_class(((mpz_class(1) << 281) - 1) / 80929).get_str();
  folder.write("known.csv", "281," + large + "\n");
  output_of(folder, "import known.csv");
  for (const char* view :
       {"export", "export --format jsonl", "export --format legacy", "hunt 281 --device cpu"})
    EXPECT_THAT(output_of(folder, view), HasSubstr(large)) << view;
  EXPECT_THAT(output_of(folder, "export --summary"), HasSubstr("281,factored," + large + ",265,"));
  output_of(folder, "export --out all.csv");
  output_of(folder, "verify all.csv");
  output_of(folder, "import all.csv --db other.db");
  EXPECT_EQ(output_of(folder, "export --db other.db"), folder.read("all.csv"));
  scanned_rows(folder, "--exponents 281 --bits 20");
  EXPECT_THAT(output_of(folder, "export --summary"), testing::ContainsRegex("281,factored,80929,17,.*,yes,"));
}

TEST(Views, TheFunnelCountsEachExponentAtItsStage) {
  const TemporaryFolder folder;
  folder.write("known.csv", "43,431\n");
  for (const char* line :
       {"import known.csv", "scan --exponents 11,23,1277,1279 --bits 20",
        "pm1 67 --b1 100 --b2 3000 --device cpu", "prove 1277", "report --out report.html"})
    output_of(folder, line);
  const std::string page = folder.read("report.html");
  for (const auto& [stage, fell, left] :
       {std::tuple{"Imports", "1", "5"}, {"Search", "2", "3"}, {"P−1", "1", "2"}, {"Tests", "1", "1"}}) {
    EXPECT_THAT(page,
                testing::ContainsRegex(std::string(stage) + "(<[^>]*>)+" + fell + "(<[^>]*>)+" + left + "<"));
  }
  EXPECT_THAT(page, AllOf(HasSubstr("1 open."), HasSubstr("Best next exponents")));
}

TEST(Views, AFilesPrimeIsOnlyAClaimInTheReport) {
  const TemporaryFolder folder;
  folder.write("results.txt", "M4241 is prime!\n");
  output_of(folder, "import results.txt");
  EXPECT_THAT(output_of(folder, "report"),
              AllOf(HasSubstr("claimed prime"), HasSubstr("among them is 1 in ")));
}

TEST(Views, ImportedFactorsRaiseNoAlarmOfAShortfall) {
  const TemporaryFolder folder;
  const std::string range = " --range 138000000:138200000 --bits 41";
  output_of(folder, "scan --no-db --out rows.csv" + range);
  run_shell(folder, "grep -v no-factor rows.csv >known.csv");
  output_of(folder, "import known.csv");
  output_of(folder, "scan --skip-known" + range);
  EXPECT_THAT(output_of(folder, "report"), HasSubstr("Known factors blur this check"));
  output_of(folder, "scan rows.csv --bits 41 --db sifted.db");
  output_of(folder, "scan --range 137000000:137900000 --bits 41 --no-db --out others.csv");
  output_of(folder, "import others.csv --db sifted.db");
  EXPECT_THAT(output_of(folder, "report --db sifted.db"), HasSubstr("A clear shortfall"));
}

TEST(Views, APartOfAHighLevelIsNoDepth) {
  const TemporaryFolder folder;
  scanned_rows(folder, "--exponents 138000061 --k 273760000000000:273760000100000");
  EXPECT_THAT(output_of(folder, "status"), AllOf(HasSubstr("1 with gaps"), Not(HasSubstr("2^7"))));
  EXPECT_THAT(output_of(folder, "status --bits 77 --device cpu"), HasSubstr(" left on cpu"));
}

TEST(Views, TheProgressLineDropsWholeFieldsOnANarrowTerminal) {
  const TemporaryFolder folder;
  if (const RunResult probe = run_shell(folder, "script -qec true /dev/null"); probe.status != 0)
    GTEST_SKIP() << "script(1) gave no terminal: " << probe.err;
  const std::string command = "stty cols 80; exec " + program_path().string() + " hunt 1000003 --device cpu";
  Process terminal(folder, {"script", "-qec", command, "/dev/null"},
                   {.keep_input_open = true, .environment = {"TERM=xterm", "SHELL=/bin/sh"}});
  ASSERT_TRUE(eventually([&] { return terminal.out().find("it/s") != std::string::npos; }));
  terminal.send("\3");
  int lines = 0;
  for (std::string line : split_at('\r', terminal.wait().out)) {
    const size_t start = line.find("hunt");
    if (start > 3) continue;  // after the code that clears the line, if any
    line = line.substr(start, line.find_first_of("\33^", start) - start);
    EXPECT_LT(line.size(), 80U);
    EXPECT_THAT(line, testing::ContainsRegex("(left|done|go|prime|search|checks|003|%|/s) *$"));
    ++lines;
  }
  EXPECT_GT(lines, 0);
}

TEST(Views, OddBytesInANameReachNeitherThePageNorTheTerminal) {
  const TemporaryFolder folder;
  output_of(folder, "scan --exponents 11 --db caf\xe9.db");
  output_of(folder, "report --db caf\xe9.db --out report.html");
  EXPECT_EQ(run_shell(folder, "iconv -f UTF-8 -t UTF-16 report.html").status, 0);

  folder.write("\33[31m.csv", "exponent,status,factor\n11,factored,25\nx,factored,23\n");
  for (const char* line :
       {"import \33[31m.csv", "verify \33[31m.csv", "scan \33[31m.csv", "scan \33[2J.csv"}) {
    const RunResult result = run_program(folder, words_of(line));
    EXPECT_THAT(result.out + result.err, AllOf(HasSubstr(".csv"), Not(HasSubstr("\33")))) << line;
  }
}

}  // namespace
}  // namespace mersenne
