// The files that `scan` reads and writes, end to end.
#include <csignal>

#include "tests/apps/scan_runs.h"

namespace mersenne {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kElevenRow = "11,factored,23,1,1\n";

std::string exponents_read_from(std::string_view bytes) {
  const TemporaryFolder folder;
  folder.write("in.csv", bytes);
  std::string exponents;
  for (const std::string& row : lines_of(scanned_rows(folder, "in.csv --k 1 --no-db"))) {
    exponents += row.substr(0, row.find(',')) + ' ';
  }
  return exponents;
}

std::string as_utf16(std::string_view ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char character : ascii) bytes += {character, '\0'};
  return bytes;
}

TEST(ScanInput, PassesOverEliminatedRowsOfBothLegacyLayouts) {
  EXPECT_EQ(exponents_read_from(std::string(kUtf8Bom) +
                                "p,searchedMersenne,detailedCheck,passedAllTests\r\n"
                                "37,True,True,False\r\n61,True,True,True\r\n67,True,True,True\r\n"),
            "61 67 ");
  EXPECT_EQ(exponents_read_from("p,divisor,searchedMersenne,detailedCheck,passedAllTests\n"
                                "37,223,True,True,False\n61,0,True,False,True\n89,0,True,False,True\n"),
            "61 89 ");
}

TEST(ScanInput, TakesFilesAsPeopleSaveThem) {
  const std::string both = "138000001 138000013 ";
  EXPECT_EQ(exponents_read_from(
                "My list;;\n;;\nRemark;EXPONENT;Bits\n\"x;y\"; 138000001 ;76\n;;\nz;M138000013;77\n"),
            both);
  EXPECT_EQ(exponents_read_from(as_utf16("138000001\r\n138000013\r\n")), both);
  EXPECT_EQ(exponents_read_from("p\n\"138,000,001\"\n\"138,000,013\"\n"), both);
}

TEST(ScanInput, RefusesWhatIsAmbiguousOrHasLostDigits) {
  const TemporaryFolder folder;
  folder.write("rounded.csv", "p\n1.38E+08\n");
  expect_refused(folder, "scan rounded.csv", "rounded.csv");
  EXPECT_THAT(run_program(folder, {"scan", "rounded.csv"}).err, testing::ContainsRegex("(line |:)2.*digits"));
  folder.write("pairs.csv", "11,23\n23,47\n");
  expect_refused(folder, "scan pairs.csv", "--column");
  EXPECT_EQ(scanned_rows(folder, "pairs.csv --column 1"), kElevenRow + "23,factored,47,1,1\n");
}

TEST(ScanInput, SearchesAgainWhereAListedDivisorIsNone) {
  const TemporaryFolder folder;
  folder.write("old.csv",
               "p,divisor,searchedMersenne,detailedCheck,passedAllTests\n37,223,True,True,False\n"
               "61,3202882762801,True,True,False\n89,618970019642690137449562111,True,True,False\n");
  const RunResult result = run_program(folder, words_of("scan old.csv --k 10 --quiet"));
  EXPECT_EQ(result.out, kScanHeader + "61,no-factor,,1,10\n89,no-factor,,1,10\n");
  EXPECT_THAT(result.err, HasSubstr("3202882762801"));
}

TEST(ScanInput, OneRunsOutputFeedsTheNext) {
  for (const std::string format : {"csv", "jsonl", "legacy"}) {
    const RunResult result =
        run_shell(TemporaryFolder(), "mersenne-scan scan --exponents 11,15,97,67 --k 10 --no-db --format " +
                                         format + " | gzip | mersenne-scan scan - --k 100");
    EXPECT_EQ(result.out, kScanHeader + "97,factored,11447,1,59\n67,no-factor,,1,100\n") << result;
  }
}

TEST(ScanInput, TakesFilesThenRangesThenExponents) {
  const TemporaryFolder folder;
  folder.write("a", "11\n");
  folder.write("-b", "13\n");
  EXPECT_EQ(scanned_rows(folder, "--exponents 2 --range 5:7 a --exponents 3 -- -b"),
            kElevenRow + "13,prime,,,\n5,prime,,,\n7,prime,,,\n2,prime,,,\n3,prime,,,\n");
}

TEST(ScanInput, AnswersWhileItsInputIsStillOpen) {
  const TemporaryFolder folder;
  Process scan(folder, program_with({"scan", "-"}), {.input = "p\n11\n", .keep_input_open = true});
  EXPECT_TRUE(eventually([&] { return scan.out() == kScanHeader + kElevenRow; }));
  scan.signal(SIGINT);
  EXPECT_EQ(scan.wait().status, 128 + SIGINT);
}

TEST(ScanOutput, GoesToTheFileAlone) {
  const TemporaryFolder folder;
  const RunResult result = run_program(folder, words_of("scan --exponents 11 --no-db --out results.csv"));
  EXPECT_EQ(result.out, "");
  EXPECT_EQ(folder.read("results.csv"), kScanHeader + kElevenRow);
  EXPECT_THAT(folder.names(), ElementsAre("results.csv"));
}

TEST(ScanOutput, LeavesTheFileAloneAfterBadInput) {
  const TemporaryFolder folder;
  folder.write("results.csv", "earlier results\n");
  folder.write("in.csv", "11\n13\n1.5\n");
  expect_refused(folder, "scan in.csv --no-db --out results.csv", "in.csv");
  EXPECT_EQ(folder.read("results.csv"), "earlier results\n");
  EXPECT_THAT(folder.names(), ElementsAre("in.csv", "results.csv"));
}

TEST(ScanOutput, WritesThroughLinksPipesAndStandardOutput) {
  const TemporaryFolder folder;
  const RunResult result = run_shell(folder, R"(set -e
    scan() { mersenne-scan scan --exponents 11 --no-db --out "$1"; }
    ln -s real.csv link.csv; scan link.csv; test -L link.csv
    mkfifo pipe; scan pipe & cat pipe > piped.csv; wait $!
    { echo before; scan /dev/stdout; scan -; echo after; } > log)");
  ASSERT_EQ(result.status, 0) << result;
  const std::string table = kScanHeader + kElevenRow;
  EXPECT_EQ(folder.read("real.csv"), table);
  EXPECT_EQ(folder.read("piped.csv"), table);
  EXPECT_EQ(folder.read("log"), "before\n" + table + table + "after\n");
}

TEST(ScanOutput, NeverReplacesAnInputOrALedger) {
  const TemporaryFolder folder;
  folder.write("in.csv", "11\n");
  std::filesystem::create_symlink("in.csv", folder / "link.csv");
  expect_refused(folder, "scan in.csv --out ./link.csv", "is also the input in.csv");
  EXPECT_EQ(run_shell(folder, "mersenne-scan scan - --out in.csv < in.csv").status, 2);
  EXPECT_EQ(run_shell(folder, "mersenne-scan scan in.csv >> in.csv").status, 2);
  EXPECT_EQ(folder.read("in.csv"), "11\n");

  expect_refused(folder, "scan in.csv --out ./mersenne-scan.db", "ledger");
  scanned_rows(folder, "in.csv --db other.db");
  const std::string ledger = folder.read("other.db");
  expect_refused(folder, "scan in.csv --no-db --out other.db", "ledger");
  EXPECT_EQ(folder.read("other.db"), ledger);
}

TEST(ScanOutput, NoSpaceIsAFault) {
  const TemporaryFolder folder;
  const RunResult full = run_shell(folder, "mersenne-scan scan --exponents 11 --no-db > /dev/full");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("cannot write standard output: No space left"));

  folder.write("results.csv", "earlier results\n");
  const RunResult limited =
      run_shell(folder, "ulimit -f 4; mersenne-scan scan --range 2:10000 --k 10 --no-db --out results.csv");
  EXPECT_EQ(limited.status, 1);
  EXPECT_THAT(limited.err, HasSubstr("cannot write results.csv"));
  EXPECT_EQ(folder.read("results.csv"), "earlier results\n");
}

TEST(ScanOutput, AClosedStreamIsNotTakenForAFile) {
  const TemporaryFolder folder;
  EXPECT_EQ(run_shell(folder, "mersenne-scan scan --exponents 11 --out results.csv 2>&-").status, 0);
  EXPECT_EQ(folder.read("results.csv"), kScanHeader + kElevenRow);
  EXPECT_EQ(run_shell(folder, "mersenne-scan scan --exponents 11 >&-").status, 1);
}

TEST(ScanOutput, EndsQuietlyWhenItsReaderHasGone) {
  const RunResult result = run_shell(
      TemporaryFolder(), "mersenne-scan scan --range 2:10^12 --k 10 --device cpu --quiet | head -n 2");
  EXPECT_EQ(result.status, 128 + SIGPIPE);
  EXPECT_EQ(result.out, kScanHeader + "2,prime,,,\n");
  EXPECT_EQ(result.err, "");
}

}  // namespace
}  // namespace mersenne
