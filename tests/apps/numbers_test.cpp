#include <gmock/gmock.h>

#include <csignal>

#include "tests/apps/scan_runs.h"

namespace mersenne {
namespace {

using testing::HasSubstr;

TEST(OrderCommand, PrintsARowForEachOperand) {
  const RunResult result = run_program({"order", "23", "2047", "1", "2^64-1", "3_036_002_927", "23"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out,
            "divisor,cycle\n23,11\n2047,11\n1,1\n18446744073709551615,64\n3036002927,138000133\n23,11\n");
}

TEST(OrderCommand, RefusesABadNumberByName) {
  const TemporaryFolder folder;
  for (const std::string bad : {"24", "0", "2^64+1", "x"}) expect_refused(folder, "order 23 " + bad, bad);
}

TEST(CyclesCommand, IncludesBothEnds) {
  EXPECT_EQ(run_program({"cycles", "--limit", "13"}).out, "divisor,cycle\n3,2\n5,4\n7,3\n11,10\n13,12\n");
  EXPECT_EQ(run_program({"cycles", "--from", "23", "--limit", "29"}).out, "divisor,cycle\n23,11\n29,28\n");
  EXPECT_EQ(run_program({"cycles", "--limit", "2"}).out, "divisor,cycle\n");
}

TEST(CyclesCommand, GivesTheKnownDigest) {
  const TemporaryFolder folder;
  const RunResult result = run_program(folder, {"cycles", "--limit", "4M", "--out", "cycles.csv"});
  EXPECT_THAT(result.err, HasSubstr("283,145 cycles"));
  const std::string text = folder.read("cycles.csv");
  EXPECT_EQ(sha256_of(text.substr(text.find('\n') + 1)),
            "8639658e3a8af3bc813b0e3e2bf86a20666cd2362a5c8ed9fa65b9e6613c4986");
}

TEST(CyclesCommand, RefusesABadRange) {
  const TemporaryFolder folder;
  expect_refused(folder, "cycles", "--limit");
  expect_refused(folder, "cycles --limit 2^40+1", "--limit");
  expect_refused(folder, "cycles --from 9 --limit 8", "--from");
}

TEST(CyclesCommand, StreamsAndStopsOnASignal) {
  const TemporaryFolder folder;
  Process process(folder, program_with({"cycles", "--limit", "2^40", "--device", "cpu", "--threads", "1"}));
  ASSERT_TRUE(eventually([&] { return process.out().starts_with("divisor,cycle\n3,2\n"); }));
  process.signal(SIGINT);
  const RunResult result = process.wait();
  EXPECT_EQ(result.status, 128 + SIGINT);
  EXPECT_TRUE(result.out.ends_with('\n'));
}

}  // namespace
}  // namespace mersenne
