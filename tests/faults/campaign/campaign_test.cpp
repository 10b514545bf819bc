// Single faults at the driver's interface, at seeded places in real jobs. None may change what a job prints
// or stores.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <random>

#include "core/scanner/cpu_devices.h"
#include "gpu/numbers/gpu_number_engine.h"
#include "gpu/search/gpu_search_engine.h"
#include "gpu/squaring/gpu_squaring_device.h"
#include "tests/faults/campaign/faulty_driver.h"
#include "tests/faults/campaign/jobs.h"
#include "tests/gpu/support/device_test.h"
#include "tests/support/notice_capture.h"
#include "tests/support/program.h"

namespace mersenne::gpu {
namespace {

constexpr std::array<const char*, kFaultKinds> kFaultNames{
    "skipped launch",   "skipped copy", "flipped upload", "flipped argument",
    "flipped readback", "error code",   "hang",           "rot"};

struct Outcome {
  std::string text;
  std::string notices;
};

struct Count {
  unsigned struck = 0;
  unsigned noticed = 0;
  unsigned wrong = 0;
};

class Campaign : public DeviceTest {
 protected:
  static Outcome run(const CampaignJob& job, DeviceChoice devices) {
    const TemporaryFolder folder;
    const NoticeCapture notices;
    RunContext context = notices.context();
    context.log.set_quiet(true);
    Scanner scanner({std::move(devices), folder / "ledger.db"}, context);
    return {job.run(scanner, folder), notices.text()};
  }

  Outcome run(const CampaignJob& job, const std::shared_ptr<FaultPlan>& plan, double watchdog_seconds) const {
    DeviceChoice devices = cpu_alone(2);
    devices.includes_cpu = false;
    devices.names_gpus = true;
    devices.watchdog_seconds = watchdog_seconds;
    devices.open_gpus = [faulty = with_fault(device(), plan)] {
      return std::vector<DeviceEngines>{
          {"", make_search_engine(faulty, {.jobs = 256, .matches = 4096, .measure = false}),
           make_number_engine(faulty), make_squaring_device(faulty, {})}};
    };
    Outcome outcome = run(job, std::move(devices));
    plan->release();
    // A thread that was abandoned in the hang now runs to its end.
    EXPECT_TRUE(eventually([&] { return plan.use_count() == 1; }));
    return outcome;
  }

  // The calls differ a little from run to run, so a fault whose place never came is drawn again.
  Count inject(const CampaignJob& job, const std::string& right, FaultKind kind, unsigned faults) {
    const auto unreached = std::make_shared<FaultPlan>(kind, ~u64{0}, 0);
    const Outcome sound = run(job, unreached, 600);
    EXPECT_TRUE(sound.text == right);
    EXPECT_EQ(sound.notices, "");
    Count count;
    while (count.struck < faults) {
      const auto plan = std::make_shared<FaultPlan>(kind, random_() % unreached->chances(), random_());
      const Outcome outcome = run(job, plan, kind == FaultKind::Hang ? 0.25 : 600);
      if (!plan->has_struck()) continue;
      SCOPED_TRACE(fmt::format("{}, {}: {}\n{}", job.name, kFaultNames[static_cast<size_t>(kind)],
                               plan->description(), outcome.notices));
      ++count.struck;
      count.noticed += outcome.notices.empty() ? 0 : 1;
      count.wrong += outcome.text == right ? 0 : 1;
      // Rot can strike where only the Jacobi check sees it. Its share is measured, and not promised.
      EXPECT_TRUE(outcome.text == right ||
                  (kind == FaultKind::Rot && (job.name == "ll" || job.name == "work")));
      if (kind == FaultKind::Hang) {
        EXPECT_THAT(outcome.notices, testing::HasSubstr("has not answered"));
      }
    }
    // Only a launch that had nothing to do can go unnoticed, as for a piece with no k in any class.
    if (kind == FaultKind::SkippedLaunch && faults >= 10) {
      EXPECT_GT(count.noticed, faults * 3 / 4) << job.name;
    }
    return count;
  }

  void inject_into_every_job(unsigned faults_of_a_kind) {
    if (!device()->info().has_fp64) GTEST_SKIP() << "the device has no FP64";
    fmt::print("{:<8} {:<17} {:>6} {:>7} {:>5}\n", "job", "fault", "struck", "noticed", "wrong");
    for (const CampaignJob& job : campaign_jobs()) {
      const std::string right = run(job, cpu_alone(2)).text;
      for (size_t kind = 0; kind < kFaultKinds; ++kind) {
        const Count count = inject(job, right, static_cast<FaultKind>(kind), faults_of_a_kind);
        fmt::print("{:<8} {:<17} {:>6} {:>7} {:>5}\n", job.name, kFaultNames[kind], count.struck,
                   count.noticed, count.wrong);
      }
    }
  }

 private:
  std::mt19937_64 random_{1};
};

using CampaignFull = Campaign;

TEST_P(Campaign, NoFaultChangesARowAVerdictOrTheLedger) { inject_into_every_job(2); }

TEST_P(CampaignFull, NoFaultChangesARowAVerdictOrTheLedger) { inject_into_every_job(50); }

ON_EVERY_DEVICE(Campaign);
ON_EVERY_DEVICE(CampaignFull);

}  // namespace
}  // namespace mersenne::gpu
