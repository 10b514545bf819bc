// `import` keeps only what is sound, and both it and `verify` say what they left.
#include <fmt/format.h>

#include "tests/apps/scan_runs.h"

namespace mersenne {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

RunResult run_on_text(const TemporaryFolder& folder, const std::string& command, std::string_view text) {
  folder.write("f.txt", text);
  return run_program(folder, {command, "f.txt"});
}

std::string imported_bits_of(const TemporaryFolder& folder, u64 exponent) {
  const auto rows = lines_of(output_of(folder, fmt::format("export --summary --exponents {}", exponent)));
  return rows.size() < 2 ? "" : split_at(',', rows[1]).at(9);
}

TEST(ImportedVerdicts, NeverCallAKnownPrimeComposite) {
  for (const char* text :
       {"exponent,status,factor\n2203,composite,\n", "M2203 is not prime. Res64: 0123456789ABCDEF."}) {
    const TemporaryFolder folder;
    const RunResult result = run_on_text(folder, "import", text);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr("p = 2203: the verdict of composite is wrong"));
    EXPECT_THAT(output_of(folder, "hunt 2203 --device cpu"), EndsWith("\n2203,prime,,ll\n"));
  }
}

TEST(ImportedVerdicts, ThatContradictTheirResidueAreLeftOutForAnyExponent) {
  const TemporaryFolder folder;
  const RunResult result = run_on_text(
      folder, "import", R"({"status":"C","exponent":2281,"worktype":"LL","res64":"0000000000000000"}
{"status":"C","exponent":138000061,"worktype":"PRP-3","res64":"0000000000000001"}
{"status":"C","exponent":1277,"worktype":"LL","res64":"5613A480590E78BA"})");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, AllOf(HasSubstr("line 1: the verdict on M2281 is left out"),
                                HasSubstr("line 2: the verdict on M138000061 is left out"),
                                HasSubstr("and 1 verdict; passed over 2 doubtful verdicts")));
  EXPECT_EQ(lines_of(output_of(folder, "export --summary")).size(), 2U);
  EXPECT_THAT(output_of(folder, "hunt 1277 2281 --device cpu"),
              EndsWith("\n1277,composite,,import\n2281,prime,,ll\n"));
  const RunResult verified = run_program(folder, {"verify", "f.txt"});
  EXPECT_EQ(verified.status, 1);
  EXPECT_THAT(lines_of(verified.out),
              testing::ElementsAre(HasSubstr("p = 2281"), HasSubstr("p = 138000061")));
}

TEST(ImportedVerdicts, KeepTheirResidueForOurTestToCompare) {
  const TemporaryFolder folder;
  run_on_text(folder, "import", "M( 1277 )C, 0x1111111111111111, n = 1K, CUDALucas v2.06\n");
  EXPECT_THAT(run_program(folder, words_of("prove 1277 --device cpu")).err,
              AllOf(HasSubstr("1111111111111111"), HasSubstr("5613A480590E78BA")));
}

TEST(ImportedDepths, FallToAFactorWhicheverComesFirst) {
  const std::string factor = "exponent,factor,bits\n67,193707721,\n";
  const std::string depths = "exponent,factor,bits\n67,,30\n1277,,30\n";
  for (const Words& files : {Words{factor + depths}, {depths + factor}, {factor, depths}, {depths, factor}}) {
    const TemporaryFolder folder;
    RunResult result;
    for (const std::string& text : files) result = run_on_text(folder, "import", text);
    EXPECT_EQ(result.status, 1) << result;
    EXPECT_THAT(result.err, testing::ContainsRegex("p = 67: .* holds the factor 193707721"));
    EXPECT_EQ(imported_bits_of(folder, 67), "");
    EXPECT_EQ(imported_bits_of(folder, 1277), "30");
  }
  const TemporaryFolder folder;
  run_on_text(folder, "import", depths);
  output_of(folder, "scan --exponents 67 --bits 28 --device cpu");
  EXPECT_EQ(imported_bits_of(folder, 67), "");
}

TEST(ImportedDepths, StandBelowAFactorAndAroundThoseThatTheirRowsList) {
  const TemporaryFolder folder;
  output_of(folder, "scan --exponents 113 --bits 18 --all-factors --no-db --device cpu --out rows.csv");
  folder.write("more.csv", "exponent,factor,bits\n67,193707721,\n67,,27\n");
  for (int pass = 0; pass < 2; ++pass) output_of(folder, "import rows.csv more.csv");
  EXPECT_EQ(imported_bits_of(folder, 113), "16");
  EXPECT_EQ(imported_bits_of(folder, 67), "27");
}

TEST(ImportedFactors, MayBeGivenByTheirKWithNoHeader) {
  for (const char* text : {"29,4\n29,19\n43,431\n", "29 4\n29 19\n43 5\n", "29\t233\n29\t19\n43\t5\n"}) {
    const TemporaryFolder folder;
    EXPECT_EQ(run_on_text(folder, "import", text).status, 0) << text;
    EXPECT_EQ(run_on_text(folder, "verify", text).status, 0) << text;
    EXPECT_EQ(output_of(folder, "export"),
              kScanHeader + "29,factored,233,4,4\n29,factored,1103,19,19\n43,factored,431,5,5\n");
  }
  const RunResult neither = run_on_text(TemporaryFolder(), "import", "29,4\n29,5\n");
  EXPECT_EQ(neither.status, 1);
  EXPECT_THAT(neither.err, HasSubstr("line 2: p = 29: 5 is no divisor"));
}

TEST(Summaries, CountRowsAndSayWhatWasLeft) {
  for (const char* command : {"import", "verify"}) {
    const RunResult result = run_on_text(TemporaryFolder(), command,
                                         R"([{"p":29,"factor":233,"by":"kim"},{"p":43,"factor":431}])");
    EXPECT_THAT(result.err, AllOf(HasSubstr("2 rows"), HasSubstr("unused column: \"by\""))) << command;
  }
}

TEST(Summaries, OfVerifySayWhenNothingWasChecked) {
  for (const char* text : {"exponent,status,factor\n86243,composite,\n", "exponent,status,factor\n",
                           "M1277 completed P-1, B1=700\n"}) {
    const RunResult result = run_on_text(TemporaryFolder(), "verify", text);
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.err, AllOf(EndsWith("nothing was checked\n"), Not(HasSubstr("nothing wrong"))))
        << text;
  }
  EXPECT_THAT(run_on_text(TemporaryFolder(), "verify", "43,431\n").err,
              EndsWith("nothing wrong was found\n"));
}

}  // namespace
}  // namespace mersenne
