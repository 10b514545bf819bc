#include <gmock/gmock.h>

#include "tests/support/program.h"

namespace mersenne {
namespace {

TEST(DevicesCommand, ListsTheCpuAndAccountsForEveryBackEnd) {
  const RunResult run = run_program({"devices"});
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.out, testing::StartsWith("cpu "));
  for (const std::string backend : {"cuda", "hip", "opencl"}) {
    EXPECT_THAT(run.out, testing::ContainsRegex("\n" + backend + "(:[0-9]+ .* FP64| +missing: [a-z])"));
  }
  EXPECT_EQ(run.err, "");
}

TEST(DevicesCommand, WithEveryDriverHiddenAutoIsTheCpuAndANameIsRefused) {
  const TemporaryFolder no_platforms;
  const RunOptions hidden{.environment = {"CUDA_VISIBLE_DEVICES=-1", "HIP_VISIBLE_DEVICES=-1",
                                          "OCL_ICD_VENDORS=" + no_platforms.path().string()}};
  const RunResult listing = run_program({"devices"}, hidden);
  EXPECT_THAT(listing.out, testing::ContainsRegex("^cpu +\\* .*\nopencl +missing: "));

  const RunResult refusal =
      run_program({"scan", "--exponents", "11", "--no-db", "--device", "opencl"}, hidden);
  EXPECT_EQ(refusal.status, 2) << refusal;
  EXPECT_THAT(refusal.err, testing::ContainsRegex("--device opencl: no such device .*the devices are cpu\n"));
  EXPECT_EQ(refusal.out, "");
}

// A driver or an OpenCL platform that carries a symbol of the same name must not bind to ours.
TEST(Binary, ExportsNoSymbolOfItsOwnAndLinksNoGpuLibrary) {
  const TemporaryFolder folder;
  const RunResult run =
      Process(folder, {"readelf", "--wide", "--dynamic", "--dyn-syms", program_path()}).wait();
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.out, testing::HasSubstr("libgmp"));
  for (const char* word : {"mersenne", "libcuda", "libamdhip", "libOpenCL"}) {
    EXPECT_EQ(run.out.find(word), std::string::npos) << word;
  }
}

}  // namespace
}  // namespace mersenne
