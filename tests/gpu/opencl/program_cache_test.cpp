#include "gpu/opencl/program_cache.h"

#include <gtest/gtest.h>

#include <cstdlib>

#include "gpu/opencl/discover.h"
#include "gpu/runtime/kernel.h"
#include "tests/support/files.h"
#include "tests/support/system.h"

namespace mersenne::gpu::opencl {
namespace {

constexpr Program kOne{"demo", "__kernel void store(__global uint* x) { x[0] = 1; }"};
constexpr Program kTwo{"demo", "__kernel void store(__global uint* x) { x[0] = 2; }"};

TEST(ProgramCache, GivesBackOnlyWhatTheSameBuilderMadeOfTheSameSource) {
  const TemporaryFolder folder;
  const ProgramCache cache(folder.path(), "driver 1");
  const std::string binary("code\0code", 9);
  EXPECT_EQ(cache.find(kOne), std::nullopt);
  cache.store(kOne, binary);
  EXPECT_EQ(cache.find(kOne), binary);
  EXPECT_EQ(cache.find(kTwo), std::nullopt);
  EXPECT_EQ(ProgramCache(folder.path(), "driver 2").find(kOne), std::nullopt);

  cache.store(kTwo, "newer");
  EXPECT_EQ(cache.find(kTwo), "newer");
  EXPECT_EQ(folder.names().size(), 1U);
}

TEST(ProgramCache, TakesAnyDamageForAMiss) {
  const TemporaryFolder folder;
  const ProgramCache cache(folder.path(), "driver");
  cache.store(kOne, "machine code");
  const std::string name = folder.names().at(0);
  const std::string whole = folder.read(name);
  for (size_t at = 0; at < whole.size(); ++at) {
    std::string flipped = whole;
    flipped[at] ^= 1;
    for (const std::string& damaged : {flipped, whole.substr(0, at)}) {
      folder.write(name, damaged);
      EXPECT_EQ(cache.find(kOne), std::nullopt) << at;
    }
  }
}

TEST(ProgramCache, DoesWithoutAFolderThatItCannotWrite) {
  const TemporaryFolder folder;
  const ProgramCache cache(folder.write("file", "") / "below", "driver");
  cache.store(kOne, "machine code");
  EXPECT_EQ(cache.find(kOne), std::nullopt);
}

// Each call starts a new context, as a new process would.
class OpenClBuild : public testing::Test {
 protected:
  void SetUp() override {
    try {
      if (discover().devices.empty()) GTEST_SKIP() << "no OpenCL device";
    } catch (const Fault& fault) {
      GTEST_SKIP() << "no OpenCL device: " << fault.what();
    }
    set_cache_home(home.path());
  }
  void TearDown() override { set_cache_home({}); }

  static u32 value_stored_by(const Program& program) {
    const auto device = discover(CachePrograms::OfAllDevices).devices.at(0);
    const Buffer<u32> value(device, 1);
    Stream stream(device);
    Kernel(device, program, "store")(stream, {1, 1}, value);
    return stream.read(value).at(0);
  }

  TemporaryFolder home;
};

TEST_F(OpenClBuild, ReusesABinaryUntilTheSourceChanges) {
  EXPECT_EQ(value_stored_by(kOne), 1U);
  const std::filesystem::path file =
      std::filesystem::directory_iterator(home / "mersenne-scan/opencl")->path();
  const std::filesystem::file_time_type long_ago =
      std::filesystem::last_write_time(file) - std::chrono::hours(1);
  std::filesystem::last_write_time(file, long_ago);

  EXPECT_EQ(value_stored_by(kOne), 1U);
  EXPECT_EQ(std::filesystem::last_write_time(file), long_ago);
  EXPECT_EQ(value_stored_by(kTwo), 2U);
  EXPECT_NE(std::filesystem::last_write_time(file), long_ago);
}

TEST_F(OpenClBuild, ReportsTheCompilersLog) {
  try {
    value_stored_by({"broken", "__kernel void store(__global uint* x) { x[0] = never_declared; }"});
    ADD_FAILURE() << "it was built";
  } catch (const Fault& fault) {
    EXPECT_NE(std::string(fault.what()).find("loading broken.store"), std::string::npos) << fault.what();
    EXPECT_NE(std::string(fault.what()).find("never_declared"), std::string::npos) << fault.what();
  }
}

}  // namespace
}  // namespace mersenne::gpu::opencl
