// What users stored with an earlier release opens whole, and its jobs resume.

#include "tests/apps/scan_runs.h"

namespace mersenne {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::IsEmpty;

class EarlierRelease : public testing::Test {
 protected:
  void copy(const std::string& version) const {
    std::filesystem::copy(source_path("tests/apps/releases/" + version), folder_.path(),
                          std::filesystem::copy_options::recursive);
  }

  RunResult run(const std::string& line) const {
    RunResult result = run_program(folder_, words_of(line + " --device cpu"));
    EXPECT_EQ(result.status, 0) << line << '\n' << result;
    return result;
  }

  // What both releases have. Gives the results of the queue.
  std::string finish_the_tests(const std::string& at_21701, const std::string& at_19937,
                               const std::string& at_23209) const {
    EXPECT_THAT(output_of(folder_, "export --status probable-prime"), HasSubstr("\n521,probable-prime"));
    EXPECT_THAT(run("work").err, AllOf(HasSubstr("M21701 resumes at iteration " + at_21701),
                                       HasSubstr("M19937 resumes at iteration " + at_19937)));
    EXPECT_EQ(folder_.read("worktodo.txt"), "");
    const RunResult proved = run("prove 23209");
    EXPECT_THAT(proved.err, HasSubstr("resumes at iteration " + at_23209));
    EXPECT_THAT(proved.out, HasSubstr("23209,ll,23207,prime"));

    std::string results = folder_.read("results.json.txt");
    EXPECT_THAT(results, AllOf(HasSubstr(R"("status":"P","exponent":21701)"),
                               HasSubstr(R"("status":"P","exponent":19937)")));
    // The timestamp shows that it came from the outbox.
    EXPECT_THAT(lines_of(results), testing::Contains(ContainsRegex("3036002927.*2026-12-30 05:15")).Times(1));
    return results;
  }

  const TemporaryFolder folder_;
};

TEST_F(EarlierRelease, Version1) {
  copy("version-1");
  EXPECT_EQ(output_of(folder_, "export"),
            kScanHeader +
                "11,factored,23,1,1\n31,prime,,,\n127,prime,,,\n1061,no-factor,,1,7906\n"
                "1277,composite,,,\n138000133,factored,3036002927,8,11\n");
  EXPECT_EQ(lines_of(finish_the_tests("3,067", "3,461", "2,795")).size(), 3U);
  EXPECT_TRUE(std::filesystem::is_empty(folder_ / "mersenne-scan.checkpoints"));
}

TEST_F(EarlierRelease, Version2) {
  copy("version-2");
  EXPECT_EQ(output_of(folder_, "export"),
            kScanHeader +
                "11,factored,23,1,1\n31,prime,,,\n67,factored,193707721,1445580,1445580\n127,prime,,,\n"
                "1061,no-factor,,1,7906\n1277,composite,,,\n4219,factored,1634011915849,193649196,193649196\n"
                "138000133,factored,3036002927,8,11\n");
  EXPECT_EQ(run("hunt 11 67 4219").out,
            "exponent,status,factor,by\n11,factored,23,search\n67,factored,193707721,p-1\n4219,factored,"
            "1634011915849,import\n");
  EXPECT_THAT(run("plan 4231").out, HasSubstr("\n4231,50,"));
  EXPECT_THAT(output_of(folder_, "status"), HasSubstr("Tested cofactors: 1 probable prime"));

  // The hash is from Python's pow and hashlib.
  const std::string results = finish_the_tests("3,875", "3,611", "3,385");
  EXPECT_THAT(results, AllOf(HasSubstr(R"("power":4)"), HasSubstr("db26c8466c574b09e9472e4932e5e270")));
  EXPECT_EQ(lines_of(results).size(), 4U);
  run("verify proof/19937-4.proof");

  const RunResult stage_1 = run("pm1 2689 --b1 400000");
  EXPECT_THAT(stage_1.err, HasSubstr("resumes stage 1 at 95,214"));
  EXPECT_THAT(stage_1.out, HasSubstr("90092257"));
  const RunResult stage_2 = run("pm1 4457 --b1 20 --b2 3M");
  EXPECT_THAT(stage_2.err, ContainsRegex("resumes stage 2 at [1-9]"));
  EXPECT_THAT(stage_2.out, HasSubstr("1631263"));
  EXPECT_THAT(output_of(folder_, "status"), testing::Not(HasSubstr("Begun")));
}

TEST_F(EarlierRelease, ItsCertificateResumes) {
  copy("version-2");
  folder_.write("worktodo.txt", lines_of(folder_.read("worktodo.txt")).back());
  EXPECT_THAT(run("work").err, HasSubstr("M23209 resumes a power at 8,496"));
  EXPECT_THAT(folder_.read("worktodo.txt"), IsEmpty());
}

}  // namespace
}  // namespace mersenne
