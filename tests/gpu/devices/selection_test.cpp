// `--device` on machines that are made up here.
#include "gpu/devices/selection.h"

#include <gmock/gmock.h>

#include <map>

#include "tests/support/notice_capture.h"

namespace mersenne::gpu {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr u32 kVendorIntel = 0x8086;

class Selection : public testing::Test {
 protected:
  Selection() {
    for (const std::string name : {"cuda", "hip", "opencl"}) {
      known.push_back({name, [this, name]() -> const Discovery& {
                         if (started.find(name) == std::string::npos) started += name + ' ';
                         return found[name];
                       }});
    }
  }

  void add(const std::string& backend, u32 vendor, const char* place, const char* driver = "",
           DeviceKind kind = DeviceKind::DiscreteGpu) {
    DeviceList& devices = found[backend].devices;
    const DeviceInfo info{.name = backend + ':' + std::to_string(devices.size()),
                          .model = "Card",
                          .driver = driver,
                          .identity = place,
                          .vendor = vendor,
                          .kind = kind};
    devices.push_back(std::make_shared<Device>(info, nullptr));
  }
  void add_pocl() { add("opencl", kVendorIntel, "", "PoCL", DeviceKind::Cpu); }

  std::string chosen(std::string_view list, const std::vector<u32>& vendors = {kVendorIntel}) {
    const DeviceSelection selection = DeviceRequest(list, known).resolve(notices.log(), vendors);
    std::string names = selection.cpu ? "cpu" : "";
    for (const auto& gpu : selection.gpus) names += (names.empty() ? "" : " ") + gpu->info().name;
    return names;
  }

  std::map<std::string, Discovery> found;
  std::vector<Backend> known;
  std::string started;
  NoticeCapture notices;
};

TEST_F(Selection, AutoUsesEveryRealGpuOnce) {
  add("cuda", kVendorNvidia, "1:0");
  add("cuda", kVendorNvidia, "2:0");
  add("hip", kVendorAmd, "3:0");
  add("opencl", kVendorNvidia, "2:0", "NVIDIA");
  add("opencl", kVendorAmd, "", "Mesa");
  add("opencl", kVendorAmd, "4:0", "ROCm");
  add("opencl", kVendorIntel, "0:2", "Intel", DeviceKind::IntegratedGpu);
  add("opencl", kVendorIntel, "0:2", "Mesa", DeviceKind::IntegratedGpu);
  add_pocl();
  EXPECT_EQ(chosen("auto"), "cuda:0 cuda:1 hip:0 opencl:2 opencl:3");
  EXPECT_EQ(chosen("all"), "cpu cuda:0 cuda:1 hip:0 opencl:2 opencl:3");
  EXPECT_EQ(chosen("auto,opencl:0"), "opencl:0 cuda:0 hip:0 opencl:2 opencl:3");
  EXPECT_EQ(notices.text(), "");
}

TEST_F(Selection, PartitionsOfOneCardAreDevicesOfTheirOwn) {
  add("cuda", kVendorNvidia, "1:0");
  add("cuda", kVendorNvidia, "1:0");
  EXPECT_EQ(chosen("auto"), "cuda:0 cuda:1");
}

TEST_F(Selection, AutoFallsBackToTheCpuAndNeverToPocl) {
  add_pocl();
  EXPECT_EQ(chosen("all"), "cpu");
  EXPECT_EQ(notices.text(), "");
  EXPECT_EQ(chosen("auto"), "cpu");
  EXPECT_THAT(notices.text(), HasSubstr("using the CPU"));
  EXPECT_EQ(chosen("opencl"), "opencl:0");
}

TEST_F(Selection, NamesPickDevicesAndEachCountsOnce) {
  add("cuda", kVendorNvidia, "1:0");
  add("cuda", kVendorNvidia, "2:0");
  add("opencl", kVendorNvidia, "1:0", "NVIDIA");
  add_pocl();
  EXPECT_EQ(chosen("cuda"), "cuda:0 cuda:1");
  EXPECT_EQ(chosen("CUDA:1, cuda ,cpu"), "cpu cuda:1 cuda:0");
  EXPECT_EQ(chosen("opencl"), "opencl:0");
  EXPECT_EQ(chosen("opencl:1,cuda:00"), "opencl:1 cuda:0");
}

TEST_F(Selection, OnlyTheDriversThatCouldMatterStart) {
  add("cuda", kVendorNvidia, "1:0");
  const DeviceRequest parsed("auto,hip,opencl:3", known);
  EXPECT_TRUE(parsed.names_a_gpu());
  EXPECT_EQ(chosen("cpu"), "cpu");
  EXPECT_EQ(started, "");
  EXPECT_EQ(chosen("auto", {kVendorNvidia}), "cuda:0");
  EXPECT_EQ(started, "cuda ");

  add("opencl", kVendorNvidia, "2:0", "NVIDIA");
  found["cuda"].why_missing = "this build has no code for the older card";
  EXPECT_EQ(chosen("auto", {kVendorNvidia}), "cuda:0 opencl:0");
}

TEST_F(Selection, AnAbsentDeviceIsRefusedWithTheReasonAndTheList) {
  add("cuda", kVendorNvidia, "1:0");
  found["hip"].why_missing = "no driver";
  EXPECT_THAT([&] { chosen("hip"); },
              ThrowsMessage<UsageError>(
                  "--device hip: no such device (no driver); the devices are cpu, cuda:0 (Card)"));
  EXPECT_THAT([&] { chosen("auto,cuda:1"); },
              ThrowsMessage<UsageError>(AllOf(HasSubstr("cuda:1"), HasSubstr("cuda:0"))));
}

TEST_F(Selection, AWordThatNamesNoDeviceIsRefusedAtOnce) {
  for (const std::string word :
       {"", "gpu", "cuda:", "cuda:-1", "cuda:1x", "cuda0", "cpu:0", "cuda:99999999999999999999"}) {
    EXPECT_THAT([&] { DeviceRequest("cpu," + word, known); },
                ThrowsMessage<UsageError>(HasSubstr("'" + word + "'")));
  }
  EXPECT_EQ(started, "");
}

}  // namespace
}  // namespace mersenne::gpu
