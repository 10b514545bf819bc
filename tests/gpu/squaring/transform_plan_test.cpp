#include "gpu/squaring/transform_plan.h"

#include <gtest/gtest.h>

#include "core/squaring/fp64_transform.h"
#include "gpu/squaring/gpu_squarer.h"
#include "gpu/squaring/gpu_squaring_device.h"
#include "kernels/squaring/integer/layout.h"
#include "tests/support/notice_capture.h"

namespace mersenne::gpu {
namespace {

TEST(TransformPlan, EachLengthServesUpToItsLargestExponent) {
  const std::vector<u32>& lengths = fp64_lengths();
  for (size_t i = 0; i + 1 < lengths.size(); ++i) {
    const u64 largest = largest_exponent_for(lengths[i]);
    EXPECT_EQ(plan_fp64_transform(largest, 0, 2048)->words(), lengths[i]);
    EXPECT_EQ(plan_fp64_transform(largest + 1, 0, 2048)->words(), lengths[i + 1]);
    EXPECT_EQ(plan_fp64_transform(largest, lengths[i], 2048)->words(), lengths[i + 1]);
    EXPECT_EQ(plan_fp64_transform(largest, lengths[i], 2048)->bits, largest);
  }
  EXPECT_GT(largest_exponent_for(lengths.back()), 1'000'000'000);
  EXPECT_FALSE(plan_fp64_transform(largest_exponent_for(lengths.back()) + 1, 0, 2048));
}

TEST(TransformPlan, PassesCoverTheWidthAndFitTheTile) {
  for (const u32 tile_points : {512, 1024, 2048}) {
    for (const u32 length : fp64_lengths()) {
      const TransformPlan plan = *plan_fp64_transform(largest_exponent_for(length), 0, tile_points);
      u32 rest = plan.width;
      for (const StridedPass& pass : plan.strided) {
        rest /= pass.length;
        ASSERT_EQ(pass.stride, rest);
        ASSERT_GE(pass.length, TILE_RADIX);
        ASSERT_GE(pass.lines, 2);
        ASSERT_LE(pass.lines, pass.stride);
        ASSERT_LE(pass.length * pass.lines, tile_points);
      }
      ASSERT_EQ(rest, plan.line_length);
      ASSERT_GE(rest, TILE_RADIX);
      ASSERT_LE(2 * rest, tile_points);
    }
  }
}

TEST(TransformPlan, ASmallExponentRunsAsAMultipleInTheShortestTransform) {
  for (u64 exponent = 3; exponent <= largest_exponent_for(1024); ++exponent) {
    const TransformPlan plan = *plan_fp64_transform(exponent, 0, 2048);
    ASSERT_EQ(plan.words(), 1024);
    ASSERT_EQ(plan.bits % exponent, 0);
    ASSERT_GE(plan.bits, 7 * 1024);
  }
}

TEST(TransformPlan, TilesLeaveRoomInSmallLocalMemory) {
  EXPECT_EQ(tile_points_for({.local_memory_bytes = 49152, .largest_group = 1024}, TransformKind::Fp64), 2048);
  EXPECT_EQ(tile_points_for({.local_memory_bytes = 32768, .largest_group = 256}, TransformKind::Fp64), 1024);
  EXPECT_EQ(tile_points_for({.local_memory_bytes = 65536, .largest_group = 128}, TransformKind::Fp64), 1024);
}

TEST(TransformPlan, AnIntegerTransformCostsAtMostAHalfMoreThanTheLastAndReachesAsFar) {
  u64 cost = 2048;
  u64 smallest = 3;
  for (const IntegerLength length : integer_lengths()) {
    const u64 largest = largest_integer_exponent(length);
    for (const u64 exponent : {smallest, largest}) {
      const TransformPlan plan = *plan_integer_transform(exponent, 0, 4096);
      EXPECT_EQ(std::pair(plan.words(), plan.primes), std::pair(length.words, length.primes));
      EXPECT_GE(plan.bits / plan.words(), plan.primes == 3 ? DIGIT_CUT : 7);
    }
    EXPECT_LE(2 * u64{length.words} * length.primes,
              3 * std::exchange(cost, u64{length.words} * length.primes));
    smallest = largest + 1;
  }
  EXPECT_GT(smallest, largest_exponent_for(fp64_lengths().back()));
}

TEST(SquaringDevice, OneWithoutFp64ThatIsToldToUseItSaysSoOnceAndIsNeverStarted) {
  const NoticeCapture notices;
  const auto device = make_squaring_device(std::make_shared<Device>(DeviceInfo{.name = "opencl:3"}, nullptr),
                                           notices.log(), TransformKind::Fp64);
  EXPECT_EQ(device->make_squarer({756839}), nullptr);
  EXPECT_EQ(device->make_squarer({859433}), nullptr);
  EXPECT_EQ(notices.text(), "opencl:3 has no FP64, so with --transform fp64 it runs no primality tests\n");
}

// Room for sums can leave two primes too few where the words are still too short for three.
TEST(TransformPlan, ThreePrimesAlwaysHaveWordsOfTwentyBits) {
  for (u64 exponent = 1000; exponent < 500'000'000; exponent += exponent / 100) {
    const TransformPlan plan = *plan_integer_transform(exponent, 0, 4096, 481);
    EXPECT_EQ(plan.bits % exponent, 0U);
    EXPECT_TRUE(plan.primes == 2 || plan.bits >= u64{20} * plan.words()) << exponent;
  }
}

}  // namespace
}  // namespace mersenne::gpu
