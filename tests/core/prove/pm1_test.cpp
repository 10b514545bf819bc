#include <gmock/gmock.h>

#include <random>
#include <set>

#include "core/base/big_integer.h"
#include "core/prove/pm1/pairing.h"
#include "core/prove/pm1/pm1_job.h"
#include "core/squaring/modulus.h"
#include "tests/core/prove/unreliable_device.h"
#include "tests/support/files.h"
#include "tests/support/notice_capture.h"

namespace mersenne {
namespace {

using testing::Contains;

std::vector<mpz_class> primes_found(const Pm1Request& request, const CheckpointSettings& checkpoints = {}) {
  Pm1Job job(request, checkpoints, {});
  run_with_gmp(job, NoticeCapture().context());
  return job.result().found.primes;
}

TEST(Pairing, CoversEveryPrimeBetweenItsBounds) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 300; ++round) {
    const u64 done = round % 3 == 0 ? 0 : random() % 20'000;
    const u64 last = done + 1 + random() % (u64{1} << random() % 18);
    const Stage2Shape shape = best_shape(done, last, 1 + random() % 500);
    const std::vector<u32> table = shape.table();
    std::set<u64> open;
    for (const u64 prime : primes_between(done + 1, last)) {
      if (shape.giant_step % prime != 0) open.insert(prime);
    }
    for (Pairing pairing(shape, done, last); !pairing.at_end();) {
      ASSERT_TRUE(open.empty() || *open.begin() > pairing.covered());
      const u64 centre = pairing.centre();
      for (const u32 j : pairing.take_step()) {
        ASSERT_TRUE(std::ranges::binary_search(table, j));
        ASSERT_GT(open.erase(centre - j) + open.erase(centre + j), 0U);
      }
    }
    EXPECT_THAT(open, testing::IsEmpty()) << done << ' ' << last;
  }
}

// 90092257 divides M2689, and its k is 2^4 * 3 * 349.
TEST(Pm1, FindsAFactorFromJustTheBoundsThatItNeeds) {
  EXPECT_THAT(primes_found({2689, {349, 349}}), Contains(90092257));
  EXPECT_THAT(primes_found({2689, {348, 348}}), testing::Not(Contains(90092257)));
  for (const u64 memory : {1, 5'000, 1'000'000}) {
    EXPECT_THAT(primes_found({2689, {16, 349}, memory}), Contains(90092257));
    EXPECT_THAT(primes_found({2689, {348, 349}, memory}), Contains(90092257));
  }
}

TEST(Pm1, LargerBoundsGoOnFromSavedWork) {
  const TemporaryFolder first, second;
  primes_found({2689, {16, 348}}, {first.path()});
  EXPECT_THAT(primes_found({2689, {16, 349}}, {first.path()}), Contains(90092257));
  EXPECT_THAT(primes_found({2689, {300, 300}}, {second.path()}), testing::Not(Contains(90092257)));
  EXPECT_THAT(primes_found({2689, {349, 349}}, {second.path()}), Contains(90092257));
}

TEST(Pm1, SplitsAllOfASmallNumberAndNeverGivesItAsItsOwnFactor) {
  EXPECT_THAT(primes_found({11, {1000, 1000}}), testing::ElementsAre(23, 89));
  EXPECT_THAT(primes_found({29, {1000, 10'000}}), testing::ElementsAre(233, 1103, 2089));
  for (const u64 exponent : {2, 3, 7, 31, 61})
    EXPECT_THAT(primes_found({exponent, {2000, 5000}}), testing::IsEmpty());
}

TEST(Pm1, Stage1RepairsAFlippedBit) {
  for (const u64 number : {1, 100, 400}) {
    UnreliableDevice device([number](const UnreliableDevice::Step& step) {
      if (step.number == number) mpz_combit(step.result.get_mpz_t(), 7);
    });
    const NoticeCapture notices;
    Pm1Job job({2689, {349, 349}}, {}, {});
    ASSERT_TRUE(job.begin(notices.context()) && job.run_on(device, notices.context()));
    job.finish(notices.context());
    EXPECT_THAT(job.result().found.primes, Contains(90092257));
    EXPECT_THAT(notices.text(), testing::HasSubstr("the Gerbicz check failed"));
  }
}

// As Prime95 and PRPLL print them.
TEST(Pm1Odds, MatchThePublishedOnes) {
  EXPECT_NEAR(pm1_chance(110'000'000, 77, {336'000, 8'000'000}), 0.0258, 0.0025);
  EXPECT_NEAR(pm1_chance(110'000'000, 77, {386'000, 15'000'000}), 0.0301, 0.003);
  EXPECT_NEAR(pm1_chance(110'000'000, 77, {472'000, 43'000'000}), 0.0376, 0.0037);
  EXPECT_TRUE(best_bounds(138'000'001, 77, 1, u64{64} << 30).pays);
  EXPECT_FALSE(best_bounds(9733, 77, 1.3, u64{64} << 30).pays);
}

}  // namespace
}  // namespace mersenne
