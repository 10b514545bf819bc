#include <fmt/format.h>

#include <bit>

#include "core/factoring/pm1/pm1_job.h"
#include "gpu/squaring/gpu_squarer.h"
#include "gpu/squaring/gpu_squaring_device.h"
#include "tests/core/squaring/agreement.h"
#include "tests/core/squaring/exact_spectra.h"
#include "tests/gpu/squaring/transform_test.h"
#include "tests/support/notice_capture.h"

namespace mersenne::gpu {
namespace {

class Sums : public TransformTest {
 protected:
  // The largest exponent with the same transform.
  u64 fullest(TransformKind kind, u64 exponent, unsigned terms) const {
    const u32 words = plan_for(kind, exponent, terms).words();
    for (u64 step = std::bit_floor(exponent); step > 0; step /= 2) {
      const TransformPlan plan = plan_for(kind, exponent + step, terms);
      if (plan.words() == words && plan.bits == exponent + step) exponent += step;
    }
    return exponent;
  }

  // Gives the round-off. The sums are as stage 2 makes them: one around a ring, and one past a polynomial's
  // ends.
  double expect_sums_to_agree(const std::shared_ptr<Device>& on, TransformKind kind, u64 exponent,
                              u32 terms) const {
    const SquarerRequest request{.exponent = exponent, .registers = 2, .terms = terms, .checked = true};
    const u32 centre = terms / 2, period = terms + Spectra::kSums - 1, count = centre + 1 + period;
    const auto squarer = make_gpu_squarer(on, request, plan_for(kind, exponent, terms));
    const auto exact = GmpSquaringDevice().make_squarer(request);
    Spectra* const spectra = squarer->reserve_spectra(count, ~u64{0});
    ExactSpectra exact_spectra(*exact, exponent, count);
    const auto on_both = [&](const auto& work) {
      work(*squarer, *spectra);
      work(*exact, exact_spectra);
    };
    for (u32 spectrum = 0; spectrum < count; ++spectrum) {
      on_both([value = random_residue(exponent - 1, spectrum), spectrum](Squarer& registers, Spectra& table) {
        registers.write(0, value);
        table.keep_spectrum(spectrum, 0);
      });
    }
    for (const Correlation& asked : {Correlation{0, centre, terms, centre + 1, period, period, period / 3},
                                     Correlation{1, 2, 3, centre + 2, 4, 14, 12}}) {
      on_both([&](Squarer&, Spectra& table) { table.correlate(asked); });
      for (unsigned sum = 0; sum < Spectra::kSums; ++sum) {
        on_both([&](Squarer& registers, Spectra& table) {
          table.take_sum(1, sum);
          registers.multiply(0, 1);
        });
        EXPECT_TRUE(squarer->read(1) == exact->read(1)) << exponent << ", " << terms << " terms, sum " << sum;
      }
    }
    EXPECT_TRUE(squarer->read(0) == exact->read(0)) << exponent << ", " << terms << " terms";
    EXPECT_TRUE(squarer->take_exact_check());
    return squarer->take_roundoff();
  }

  void expect_full_words_to_agree(u64 near, u32 terms) const {
    for (const TransformKind kind : kinds()) {
      const u64 exponent = fullest(kind, near, terms);
      const double roundoff = expect_sums_to_agree(device(), kind, exponent, terms);
      fmt::print("p = {}, {} terms: round-off {}\n", exponent, terms, roundoff);
      EXPECT_THAT(roundoff, testing::AllOf(testing::Gt(0.05), testing::Lt(0.3)));
    }
  }
};

TEST_P(Sums, AgreeWithGmpWhereTheWordsAreFullest) {
  for (const u32 terms : {9, 97}) {
    expect_full_words_to_agree(26'000, terms);
  }
}

TEST_P(Sums, AgreeWithGmpInATableOfSeveralSlices) {
  DeviceInfo info = device()->info();
  info.largest_allocation = 100'000;
  for (const TransformKind kind : kinds()) {
    for (const u64 exponent : {61, 30'011})
      EXPECT_LT(expect_sums_to_agree(device()->another_with(info), kind, exponent, 17), 0.3);
  }
}

TEST_P(Sums, ATableThatDoesNotFitIsRefused) {
  const auto squarer = make_gpu_squarer(device(), {61}, plan_for(TransformKind::Integer, 61, 1));
  const u64 each = 3 * 17 * 32 * 8;  // for three primes, 17 pairs of rows of 16 points
  EXPECT_EQ(squarer->reserve_spectra(10, (10 + Spectra::kSums) * each - 1), nullptr);
  Spectra* const spectra = squarer->reserve_spectra(10, (10 + Spectra::kSums) * each);
  ASSERT_NE(spectra, nullptr);
  EXPECT_THROW(spectra->correlate({0, 0, 11, 0, 1, 1, 0}), std::out_of_range);
  EXPECT_THROW(spectra->correlate({0, 0, 1, 5, 6, 6, 0}), std::out_of_range);
}

// At the longest integer transform there is little room left to give, and FP64 does not reach that far.
TEST_P(Sums, AreAsLongAsTheLikelyTransformAllows) {
  DeviceInfo info = device()->info();
  info.has_fp64 = true;
  info.local_memory_bytes = 227 << 10;  // an H100's; with less, FP64 ends sooner
  for (const bool fast_fp64 : {false, true}) {
    info.fast_fp64 = fast_fp64;
    const auto squaring = make_squaring_device(device()->another_with(info), {});
    EXPECT_GT(squaring->most_terms(138'000'001), 500U);
    EXPECT_GT(squaring->most_terms(332'192'831), 500U);
    EXPECT_LT(squaring->most_terms(1'160'000'011), 100U);
    EXPECT_EQ(squaring->most_terms(1'160'000'011) > 1, !fast_fp64);
  }
}

// 8432235311 divides M22093, and needs the prime 38167.
TEST_P(Sums, ServeStage2InALongerTransform) {
  for (const TransformKind kind : kinds()) {
    const NoticeCapture notices;
    const auto squaring = make_squaring_device(device(), {}, kind);
    Pm1Job job({22'093, {5, 80'000}}, {}, {});
    ASSERT_TRUE(job.begin(notices.context()) && job.run_on(*squaring, notices.context()));
    job.finish(notices.context());
    EXPECT_THAT(job.result().found.primes, testing::Contains(mpz_class("8432235311")));
    EXPECT_EQ(notices.text(), "");
    if (kind == TransformKind::Fp64) {
      EXPECT_GT(job.result().transform_length, plan_for(kind, 22'093, 1).words());
    }
  }
}

ON_EVERY_DEVICE(Sums);

class SumsOclgrind : public Sums {};

TEST_P(SumsOclgrind, TouchMemorySoundly) {
  const auto squarer = make_gpu_squarer(device(), {61, 2}, plan_for(TransformKind::Fp64, 61, 3));
  Spectra* const spectra = squarer->reserve_spectra(2, ~u64{0});
  squarer->write(0, 5);
  for (const unsigned spectrum : {0, 1}) spectra->keep_spectrum(spectrum, 0);
  spectra->correlate({.centre = 1, .terms = 3, .count = 2, .period = 4, .start = 1});
  spectra->take_sum(1, 0);
  squarer->add(1, 0);
  EXPECT_EQ(squarer->read(1), 5 * 5 + 5);
}

ON_EVERY_DEVICE(SumsOclgrind);

class SumsFull : public Sums {};

TEST_P(SumsFull, AgreeWithGmpInLongTransforms) {
  expect_full_words_to_agree(26'000, 961);
  expect_full_words_to_agree(1'000'000, 481);
  expect_full_words_to_agree(8'000'000, 49);
}

ON_EVERY_DEVICE(SumsFull);

}  // namespace
}  // namespace mersenne::gpu
