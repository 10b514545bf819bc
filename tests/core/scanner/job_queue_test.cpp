#include <gmock/gmock.h>

#include <array>
#include <atomic>

#include "core/prove/job_queue.h"
#include "core/scanner/cpu_devices.h"
#include "tests/support/program.h"

namespace mersenne {
namespace {

class CallbackJob : public LongJob {
 public:
  CallbackJob(u64 exponent, std::function<void(u64)> run) : exponent_(exponent), run_(std::move(run)) {}

  u64 exponent() const override { return exponent_; }
  bool begin(const RunContext& /*context*/) override { return true; }
  bool run_on(SquaringDevice& /*device*/, const RunContext& /*context*/) override {
    run_(exponent_);
    return true;
  }
  void finish(const RunContext& /*context*/) override {}

 private:
  u64 exponent_;
  std::function<void(u64)> run_;
};

std::vector<SquaringPlace> so_many_cores(unsigned count) {
  DeviceChoice devices = cpu_alone();
  devices.threads = count;
  return DeviceSet(devices, {}).squaring_places(Placement::Cpu, 3);
}

TEST(JobQueue, StartsTheLowestRankFirstAndDropsWhatWaitsBehindAFailure) {
  const std::vector<SquaringPlace> one_core = so_many_cores(1);
  std::atomic<bool> all_added = false;
  std::vector<u64> order;
  const auto run = [&](u64 exponent) {
    eventually([&] { return all_added.load(); });
    order.push_back(exponent);
    if (exponent == 5) throw Fault("the job failed");
  };
  JobQueue queue;
  JobGroup group(queue, {});
  for (const auto& [exponent, rank] : {std::pair{3, 9}, {5, 2}, {7, 1}, {11, 1}, {13, 3}}) {
    group.add(std::make_unique<CallbackJob>(exponent, run), one_core, rank);
  }
  EXPECT_FALSE(group.has_room_on(one_core));
  all_added = true;
  EXPECT_THAT([&] { group.wait(); }, testing::ThrowsMessage<Fault>(testing::HasSubstr("the job failed")));
  EXPECT_THAT(order, testing::ElementsAre(3, 7, 11, 5));
}

TEST(JobQueue, NeverRunsTwoJobsOfOneExponentAtOnce) {
  const std::vector<SquaringPlace> cores = so_many_cores(8);
  std::array<std::atomic<int>, 3> inside{};
  std::atomic<int> runs = 0;
  const auto run = [&](u64 exponent) {
    EXPECT_EQ(++inside[exponent], 1);
    std::this_thread::yield();
    --inside[exponent];
    ++runs;
  };
  JobQueue queue;
  {
    std::array<std::jthread, 4> callers;
    for (std::jthread& caller : callers) {
      caller = std::jthread([&] {
        JobGroup group(queue, {});
        for (u64 i = 0; i < 300; ++i) group.add(std::make_unique<CallbackJob>(i % 3, run), cores);
        group.wait();
      });
    }
  }
  EXPECT_EQ(runs, 1200);
}

}  // namespace
}  // namespace mersenne
