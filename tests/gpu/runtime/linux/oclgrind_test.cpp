// Linux only: Oclgrind is started by a shell script.
// The Oclgrind check can fail: each planted flaw leaves the test itself green, and only the log tells.
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/support/program.h"

namespace mersenne::gpu {
namespace {

TEST(OclgrindLog, FailsARunForEachKindOfFlaw) {
  const Words reports{"Uninitialized value", "data race", "Invalid write"};
  const TemporaryFolder folder;
  const Words command{source_path("tests/gpu/support/under-oclgrind.sh"),
                      std::filesystem::read_symlink("/proc/self/exe"),
                      "--gtest_filter=*.SharesDynamicLocalMemory/*"};
  for (size_t flaw = 1; flaw <= reports.size(); ++flaw) {
    const RunResult run =
        Process(folder, command, {.environment = {"MERSENNE_TEST_FLAW=" + std::to_string(flaw)}}).wait();
    if (run.status == 77) GTEST_SKIP() << run.out;
    EXPECT_EQ(run.status, 1) << run;
    EXPECT_THAT(run.out, testing::AllOf(testing::HasSubstr("PASSED  ] 1 test"),
                                        testing::HasSubstr(reports[flaw - 1])));
  }
}

}  // namespace
}  // namespace mersenne::gpu
