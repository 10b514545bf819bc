// The search through forms on a device, against the plain sieve.

#include <gtest/gtest.h>

#include "core/search/check/result_check.h"
#include "core/search/check/spots.h"
#include "gpu/search/gpu_search_engine.h"
#include "tests/gpu/support/device_test.h"

namespace mersenne::gpu {
namespace {

// One tile of a ring, cell by cell.
WorkUnit sampled_tile(const Form& form, u64 exponent, u64 last_k, std::mt19937_64& random) {
  return {.family = KernelFamily::Montgomery,
          .runs = {draw_sample({&form, exponent, last_k / 2, last_k}, random).value()}};
}

using GpuForms = DeviceTest;

TEST_P(GpuForms, NoStrikeIsWrongAndFewAreLeftOutWhateverTheTile) {
  std::mt19937_64 random(1);
  for (const u32 cells : {3072U, 20'000U, 100'000U, ~0U}) {
    const auto engine = make_search_engine(device(), {.segment_positions = cells, .measure = false});
    for (const u64 p : {u64{13}, u64{100'043}, u64{138'000'001}, u64{4'294'967'291}}) {
      for (const unsigned shift : {5, 14, 24}) {
        const WorkUnit unit = sampled_tile(*kForms[random() % 2], p, last_k_for_forms(p) >> shift, random);
        const SearchResult result = engine->search(unit);
        ASSERT_EQ(check_result(unit, result).failure, "") << cells << ' ' << p << ' ' << shift;
        RingPass pass = result.passes.at(0);
        const double share =
            static_cast<double>(pass.tested) / static_cast<double>(std::max<u64>(pass.cells, 2000));
        pass.cells = u64{1} << 40;  // so many that chance plays no part in the expectation
        EXPECT_LE(share, 0.03 + 1.5 * expected_survivors(pass).least / 0x1p40)
            << cells << ' ' << p << ' ' << shift;
      }
    }
  }
}

TEST_P(GpuForms, ReportsAnOverflowAndStartsAfresh) {
  const auto engine = make_search_engine(device(), {.matches = 50, .measure = false});
  WorkUnit unit{
      .family = KernelFamily::Montgomery,
      .runs = {{{&kCubicForm, 100'043, 1 << 29, 1 << 30}, regions_of(kCubicForm, 100'043, 0, 20), 0}}};
  EXPECT_TRUE(engine->search(unit).overflowed);
  unit.runs[0].match_bits = 10;
  EXPECT_EQ(check_result(unit, engine->search(unit)).failure, "");
}

ON_EVERY_DEVICE(GpuForms);

using GpuFormsOclgrind = DeviceTest;

TEST_P(GpuFormsOclgrind, ATileIsClean) {
  std::mt19937_64 random(1);
  const auto engine =
      make_search_engine(device(), {.segment_positions = 6144, .jobs = 4, .matches = 64, .measure = false});
  WorkUnit unit = sampled_tile(kOcticForm, 1277, 200'000'000, random);
  unit.family = KernelFamily::Fp64;  // Oclgrind lacks the funnel shift that LLVM makes of the other
  EXPECT_EQ(check_result(unit, engine->search(unit)).failure, "");
}

ON_EVERY_DEVICE(GpuFormsOclgrind);

}  // namespace
}  // namespace mersenne::gpu
