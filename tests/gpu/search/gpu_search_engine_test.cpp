// What is particular to the GPU engine: the edges of its segments, jobs and queues, reached with lowered
// limits.
#include "gpu/search/gpu_search_engine.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <random>
#include <set>

#include "core/math/k_range.h"
#include "core/search/check/result_check.h"
#include "gpu/search/depth_tuner.h"
#include "gpu/search/launch_plan.h"
#include "tests/gpu/support/device_test.h"
#include "tests/support/system.h"

namespace mersenne::gpu {
namespace {

const SearchKernel& deep_kernel() {
  return *std::ranges::find(kSearchKernels, "fp64_82", [](const SearchKernel& any) { return any.spec.name; });
}

constexpr u64 kDeepExponent = 138000001;

Span deep_span(unsigned bits, u64 count) {
  return {kDeepExponent, last_k_below(kDeepExponent, bits) + 1, count};
}

class GpuSearch : public DeviceTest {};

TEST_P(GpuSearch, MatchesThePlainSieveAtSegmentClassAndJobEdges) {
  std::mt19937_64 random(1);
  std::set<u32> wheels;
  for (const u32 segment_positions : {31U, 32U, 33U, 1025U}) {
    const auto engine = make_search_engine(device(), {.segment_positions = segment_positions,
                                                      .class_positions = 3 * segment_positions,
                                                      .jobs = 5,
                                                      .positions_for_wheel = 8,
                                                      .measure = false});
    for (const u64 wheel : {4, 12, 60, 420, 4620}) {
      WorkUnit unit{.match_bits = 0, .sample_seed = random()};
      for (const u64 count : {32 * wheel - 1, 32 * wheel, 32 * wheel + 1, 8 * wheel + random() % wheel}) {
        unit.spans.push_back(deep_span(76, count));
        unit.spans.back().k_first += random();
      }
      const SearchResult result = engine->search(unit);
      EXPECT_EQ(check_exhaustively(unit, result), "") << segment_positions << " " << wheel;
      for (const Piece& piece : result.pieces) wheels.insert(piece.wheel);
    }
  }
  EXPECT_EQ(wheels.size(), 5U);
}

TEST_P(GpuSearch, MatchesThePlainSieveInSegmentsOfFullSize) {
  const auto engine = make_search_engine(device(), {.positions_for_wheel = ~0U, .measure = false});
  const u64 positions = segment_capacity(deep_kernel(), device()->info(), {});
  const WorkUnit unit{.spans = {deep_span(76, 4 * positions - 1)}, .match_bits = 4, .sample_seed = 1};
  EXPECT_EQ(check_exhaustively(unit, engine->search(unit)), "");
}

TEST_P(GpuSearch, ReportsAnOverflowAndStartsAfresh) {
  const auto engine = make_search_engine(device(), {.matches = 64, .measure = false});
  EXPECT_TRUE(engine->search({.spans = {deep_span(76, 10000)}, .match_bits = 0}).overflowed);
  const WorkUnit small{.spans = {deep_span(76, 200)}, .match_bits = 0};
  EXPECT_EQ(check_exhaustively(small, engine->search(small)), "");
}

TEST_P(GpuSearch, StaysRightWhileItTunesTheDepth) {
  const auto engine = make_search_engine(device(), {.positions_for_wheel = 1000});
  std::set<u32> limits;
  for (u64 slice = 0; slice < 28; ++slice) {
    const WorkUnit unit{.spans = {deep_span(76, 420000)}, .match_bits = 8, .sample_seed = slice};
    const SearchResult result = engine->search(unit);
    EXPECT_EQ(check_result(unit, result).failure, "");
    limits.insert(result.pieces[0].sieve_limit);
  }
  EXPECT_EQ(limits.size(), 5U);
}

ON_EVERY_DEVICE(GpuSearch);

class GpuSearchOclgrind : public DeviceTest {
 public:
  // Optimising and inlining both leave intrinsics that Oclgrind does not know.
  static void SetUpTestSuite() {
    set_environment("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable -Dalways_inline=noinline");
  }
};

TEST_P(GpuSearchOclgrind, EveryKernelIsClean) {
  const auto engine = make_search_engine(device(), {.jobs = 4, .matches = 1024, .measure = false});
  for (const KernelSpec& kernel : engine->kernels()) {
    const WorkUnit unit{.spans = {deep_span(kernel.high_bits - 1, 333)},
                        .kernel = &kernel,
                        .match_bits = 0,
                        .sample_seed = 1};
    EXPECT_EQ(check_exhaustively(unit, engine->search(unit)), "") << kernel.name;
  }
}

// Long enough for lanes to share primes, and for the threads to have several words each.
TEST_P(GpuSearchOclgrind, EveryTierOfTheSieveIsClean) {
  const auto engine = make_search_engine(device(), {.jobs = 4, .matches = 1024, .measure = false});
  const WorkUnit unit{.spans = {{1277, 100000, 35000}}, .match_bits = 4, .sample_seed = 1};
  EXPECT_EQ(check_exhaustively(unit, engine->search(unit)), "");
}

ON_EVERY_DEVICE(GpuSearchOclgrind);

TEST(DepthTuner, KeepsTheDepthThatRanFastest) {
  DepthTuner tuner;
  EXPECT_EQ(tuner.depth(), 1);
  for (int slice = 0; slice < 100; ++slice) {
    if (tuner.in_trial()) {
      tuner.record_trial(10 - std::abs(tuner.depth() - 1.7));
    } else {
      tuner.count_slice();
    }
  }
  EXPECT_FALSE(tuner.in_trial());
  EXPECT_EQ(tuner.depth(), 1.6);
}

TEST(GpuSearchLimits, SegmentsFitTheLocalMemoryOfAnyDevice) {
  for (const u32 kibibytes : {16, 32, 48, 64, 99, 227, 1024}) {
    for (const u32 vendor : {kVendorNvidia, kVendorAmd}) {
      const DeviceInfo device{.vendor = vendor, .local_memory_bytes = kibibytes << 10};
      const SearchLimits limits = {.positions_for_wheel = 1};
      const WorkUnit unit{
          .spans = {deep_span(76, u64{4620} * segment_capacity(deep_kernel(), device, limits) - 1)}};
      const std::array kernels{deep_kernel().spec};
      const PlannedLaunch launch = plan_launches(unit, kernels, device, limits, 1).launches.at(0);
      EXPECT_EQ(launch.arguments.segments, 1U);
      EXPECT_LE(launch.shape.local_bytes + SEARCH_FIXED_LOCAL_BYTES, device.local_memory_bytes);
    }
  }
}

}  // namespace
}  // namespace mersenne::gpu
