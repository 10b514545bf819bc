#include <thread>

#include "gpu/numbers/gpu_number_engine.h"
#include "tests/core/math/conformance.h"
#include "tests/gpu/support/device_test.h"

namespace mersenne::gpu {
namespace {

class GpuNumbers : public DeviceTest {};

TEST_P(GpuNumbers, TestPrimality) { expect_right_primality(*make_number_engine(device())); }
TEST_P(GpuNumbers, FindOrders) { expect_right_orders(*make_number_engine(device())); }
TEST_P(GpuNumbers, FindCyclesAtEdges) { expect_right_cycles_at_edges(*make_number_engine(device())); }
TEST_P(GpuNumbers, GiveTheKnownCycleDigest) { expect_known_cycle_digest(*make_number_engine(device())); }

TEST_P(GpuNumbers, AgreeWithTheCpuOnAWholeSegmentAtTheirLimit) {
  const u64 first = kLargestCycleDivisor - (u64{1} << 21) - 999;
  EXPECT_TRUE(make_number_engine(device())->find_cycles(first, kLargestCycleDivisor) ==
              make_cpu_number_engine()->find_cycles(first, kLargestCycleDivisor));
}

TEST_P(GpuNumbers, ServeMoreThreadsThanSlots) {
  const auto engine = make_number_engine(device());
  std::vector<std::jthread> threads(32);
  for (u64 i = 0; i < threads.size(); ++i) {
    threads[i] = std::jthread([&, i] {
      expect_primality(*engine, std::vector<u64>(i + 1, 138000001 + 2 * i));
      expect_orders(*engine, std::vector<u64>(i + 1, 1000001 + 2 * i));
      expect_cycles(*engine, 1000 * i, 1000 * i + 999);
    });
  }
}

ON_EVERY_DEVICE(GpuNumbers);

class NumbersOclgrind : public DeviceTest {};

TEST_P(NumbersOclgrind, RunEveryKernel) {
  const auto engine = make_number_engine(device());
  expect_primality(*engine, std::vector<u64>(65, 251));
  expect_orders(*engine, {23, 45, 67 * 71});
  expect_cycles(*engine, 2000, 2600);
}

ON_EVERY_DEVICE(NumbersOclgrind);

}  // namespace
}  // namespace mersenne::gpu
