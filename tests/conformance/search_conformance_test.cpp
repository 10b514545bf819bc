// What every search engine must do, on the CPU and on each GPU device present.
#include <gtest/gtest.h>

#include <future>
#include <random>

#include "core/math/k_range.h"
#include "core/math/number_engine.h"
#include "core/search/check/known_answers.h"
#include "core/search/check/result_check.h"
#include "core/search/check/spots.h"
#include "core/search/cpu/cpu_engine.h"
#include "gpu/search/gpu_search_engine.h"
#include "tests/gpu/support/device_test.h"

namespace mersenne {
namespace {

constexpr u64 kGimpsExponent = 138000001;

class SearchConformance : public gpu::DeviceTest {
 protected:
  void SetUp() override {
    if (GetParam() == "cpu") {
      engine_ = make_cpu_engine(2);
      return;
    }
    DeviceTest::SetUp();
    if (device()) engine_ = gpu::make_search_engine(device());
  }

  u64 prime_of_bits(unsigned bits) {
    for (;;) {
      const u64 value = (random_() | u64{1} << 63) >> (64 - bits);
      if (value >= kSmallestTunedExponent && is_prime(value)) return value;
    }
  }

  // A span of up to `count` k inside the kernel's range: at its bottom, at its top, or anywhere.
  Span span_for(const KernelSpec& kernel, u64 count) {
    const u64 exponent = prime_of_bits(4 + random_() % std::min(60U, kernel.high_bits - 6));
    const KRange range = k_range_of_bits(exponent, kernel.low_bits, kernel.high_bits);
    count = std::min<UInt256>(count, range.size()).low64();
    const u128 slack = (range.size() - count).low128();
    const std::array<u128, 3> places{0, slack,
                                     (u128{random_()} << 64 | random_()) % (slack + 1) >> random_() % 20};
    return {exponent, range.first + places[random_() % places.size()], count};
  }

  std::string failure_of(const WorkUnit& unit) { return check_result(unit, engine_->search(unit)).failure; }

  std::unique_ptr<SearchEngine> engine_;
  std::mt19937_64 random_{1};
};

TEST_P(SearchConformance, EveryKernelFindsKnownDivisors) {
  for (const KernelSpec& kernel : engine_->kernels()) {
    const KnownAnswerReport report = test_known_answers(*engine_, kernel, 200);
    EXPECT_EQ(report.failure, "") << kernel.name;
    EXPECT_GT(report.divisors, 0U) << kernel.name;
  }
}

TEST_P(SearchConformance, EveryResidueAndSurvivorMatchesThePlainSearch) {
  for (const KernelSpec& kernel : engine_->kernels()) {
    WorkUnit unit{.kernel = &kernel, .match_bits = 0, .sample_seed = random_()};
    for (int i = 0; i < 100; ++i) unit.spans.push_back(span_for(kernel, 1 + random_() % 1000));
    const SearchResult result = engine_->search(unit);
    EXPECT_EQ(check_exhaustively(unit, result), "") << kernel.name;
    EXPECT_GT(result.matches.size(), 1000U) << kernel.name;
    for (const Piece& piece : result.pieces) EXPECT_EQ(piece.kernel->name, kernel.name);
  }
}

TEST_P(SearchConformance, MontgomeryReachesEveryTunedCandidate) {
  WorkUnit unit{.family = KernelFamily::Montgomery, .match_bits = 0};
  for (unsigned bits = 12; bits < kTunedCandidateBits; ++bits)
    unit.spans.push_back({13, last_k_below(13, bits) - 50, 100});
  unit.spans.push_back({13, last_k_below(13, kTunedCandidateBits) - 99, 100});
  const SearchResult result = engine_->search(unit);
  EXPECT_EQ(check_exhaustively(unit, result), "");
  for (const Piece& piece : result.pieces) EXPECT_EQ(piece.kernel->family, KernelFamily::Montgomery);
}

// 200087 is a factor and a possible sieve prime; so are 100043 and 1277, which are exponents.
TEST_P(SearchConformance, SievePrimesStrikeNeitherThemselvesNorForTheirOwnExponent) {
  const WorkUnit unit{.spans = {{100043, 1, 1000000}, {1277, 1, 1000000}, {13, 1, 100000}}, .match_bits = 8};
  const SearchResult result = engine_->search(unit);
  EXPECT_EQ(check_exhaustively(unit, result), "");
  const std::vector<SpanFactor> factors = check_result(unit, result).factors;
  ASSERT_GE(factors.size(), 3U);
  EXPECT_EQ(std::vector(factors.begin(), factors.begin() + 3),
            (std::vector<SpanFactor>{{0, 0}, {0, 47}, {0, 236}}));
}

TEST_P(SearchConformance, RangesCrossTheWordsOfK) {
  for (const unsigned bits : {32U, 63U, 64U}) {
    const WorkUnit unit{.spans = {{137, UInt256::power_of_two(bits) - 5000, 10000}}, .match_bits = 0};
    EXPECT_EQ(check_exhaustively(unit, engine_->search(unit)), "") << bits;
  }
}

TEST_P(SearchConformance, TakesThousandsOfExponentsInAUnit) {
  WorkUnit unit{.match_bits = 6, .sample_seed = 1};
  for (u64 exponent = kGimpsExponent; unit.spans.size() < 4000; exponent += 2) {
    if (is_prime(exponent)) unit.spans.push_back({exponent, 1, 1 + random_() % 30});
  }
  EXPECT_EQ(check_exhaustively(unit, engine_->search(unit)), "");
}

TEST_P(SearchConformance, LongerRangesPassTheChecksFromSeveralThreads) {
  std::vector<std::future<std::string>> failures;
  for (u64 count = 1000; count < 50000000; count = count * 3 + 1) {
    const WorkUnit unit{.spans = {{kGimpsExponent, last_k_below(kGimpsExponent, 76), count}},
                        .match_bits = 12,
                        .sample_seed = count};
    failures.push_back(std::async(std::launch::async, [this, unit] { return failure_of(unit); }));
  }
  for (std::future<std::string>& failure : failures) EXPECT_EQ(failure.get(), "");
}

TEST_P(SearchConformance, ALastQuarterMatchesThePlainSearch) {
  WorkUnit unit{.match_bits = 4, .sample_seed = 1};
  for (const u64 count : {1, 11, 12, 13, 5000, 9'000'000})
    unit.spans.push_back({prime_of_bits(28), (random_() >> 15) + 1, count, true});
  EXPECT_EQ(check_exhaustively(unit, engine_->search(unit)), "");
}

TEST_P(SearchConformance, EveryKernelFindsKnownDivisorsThroughForms) {
  for (const KernelSpec& kernel : engine_->kernels()) {
    const KnownAnswerReport report = test_known_points(*engine_, kernel);
    EXPECT_EQ(report.failure, "") << kernel.name;
    EXPECT_GT(report.divisors, 0U) << kernel.name;
  }
}

// The ring crosses 2^57, where Montgomery's kernel changes, and the regions include those of (-1, 0).
TEST_P(SearchConformance, WholeRegionsPassTheChecks) {
  constexpr u64 kExponent = 100'043;
  WorkUnit unit{.family = KernelFamily::Montgomery};
  for (const Form* form : kForms) {
    const Ring ring{form, kExponent, last_k_below(kExponent, 56).low64(),
                    last_k_below(kExponent, 58).low64()};
    unit.runs.push_back({ring, regions_of(*form, kExponent, kExponent - 1, 4), 8});
    unit.runs.push_back(draw_sample(ring, random_).value());
  }
  EXPECT_EQ(failure_of(unit), "");
}

class SearchConformanceFull : public SearchConformance {};

TEST_P(SearchConformanceFull, EveryKernelPassesTheChecksOnTheLargestWheel) {
  for (const KernelSpec& kernel : engine_->kernels()) {
    const WorkUnit unit{.spans = {{10007, last_k_below(10007, kernel.high_bits) - 399999999, 40000000}},
                        .kernel = &kernel,
                        .match_bits = 12,
                        .sample_seed = random_()};
    EXPECT_EQ(failure_of(unit), "") << kernel.name;
  }
}

std::vector<std::string> cpu_and_gpu_names() {
  std::vector<std::string> names = gpu::test_device_names();
  names.insert(names.begin(), "cpu");
  return names;
}

INSTANTIATE_TEST_SUITE_P(Devices, SearchConformance, testing::ValuesIn(cpu_and_gpu_names()),
                         gpu::test_name_for_device);
INSTANTIATE_TEST_SUITE_P(Devices, SearchConformanceFull, testing::ValuesIn(cpu_and_gpu_names()),
                         gpu::test_name_for_device);

}  // namespace
}  // namespace mersenne
