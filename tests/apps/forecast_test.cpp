// The parts from which progress is shown and work is shared, on made-up clocks and speeds.
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "apps/job_list.h"
#include "apps/runs/gimps_notices.h"
#include "apps/runs/scan_pace.h"
#include "core/base/recent_rate.h"
#include "core/base/time_left.h"
#include "core/compat/gimps/queue_forecast.h"
#include "core/hunt/exponent_shares.h"
#include "core/hunt/forecast.h"
#include "core/jobs/slice_pace.h"
#include "core/tools/report/run_text.h"

namespace mersenne {
namespace {

using testing::HasSubstr;

TEST(RecentRate, LeavesBehindALeapAtTheStart) {
  RecentRate rate;
  rate.add(0, 0);
  EXPECT_EQ(rate.per_second(), std::nullopt);
  for (int second = 1; second <= 10; ++second) rate.add(second, 1000 + 2 * second);
  EXPECT_EQ(rate.per_second(), 2);
}

// A test of 5 seconds, of which a driver takes the first 0.45.
TEST(TimeLeft, LeavesOutTheSetUp) {
  TimeLeft left;
  for (int tick = 1; tick < 25; ++tick) {
    const double seconds = 0.2 * tick;
    const std::optional<double> told = left.at(seconds, std::max(0.0, seconds - 0.45) / 4.55);
    ASSERT_EQ(told.has_value(), tick > 3);
    EXPECT_NEAR(told.value_or(5 - seconds), 5 - seconds, 1e-9);
  }
}

TEST(TimeLeft, CountsDownBetweenLongStepsAndStartsAnewWithTheNextFile) {
  TimeLeft left;
  for (int second = 0; second < 30; ++second) left.at(second, std::floor(second / 10.0) / 10);
  EXPECT_NEAR(left.at(29, 0.2).value(), 71, 1e-9);
  left.at(90, 0.9);
  EXPECT_EQ(left.at(91, 0), std::nullopt);
}

// Work of 40 seconds, whose share stands still for most of its fifth, and catches up in the sixth.
TEST(TimeLeft, DoesNotLeapAtAShortPause) {
  TimeLeft left;
  for (int tick = 1; tick < 150; ++tick) {
    const double seconds = 0.2 * tick;
    const double shown = tick <= 20 || tick > 26 ? seconds : tick < 25 ? 4 : seconds - 0.9;
    const std::optional<double> told = left.at(seconds, shown / 40);
    if (tick < 20) continue;
    EXPECT_NEAR(told.value() / (40 - seconds), 1, 0.25) << tick;
  }
}

TEST(TimeLeft, ForgetsAVerySlowStartAtOnce) {
  TimeLeft left;
  for (const int tick : {0, 1, 2}) left.at(0.2 * tick, 1e-6 * tick);
  EXPECT_LT(left.at(0.6, 0.02).value(), 25);
}

// A squaring takes 10 us, a slice 2 ms more, and the first 0.5 s more.
TEST(SlicePace, LeavesOutTheSetUpAndTheShortFirstSlices) {
  SlicePace pace(500'000);
  pace.record(pace.budget(), pace.budget(), 0.5);
  EXPECT_EQ(pace.seconds_per_iteration(), 0);
  for (double clock = 0; clock < 0.1;) {
    const double seconds = 0.002 + 1e-5 * static_cast<double>(pace.budget());
    pace.record(pace.budget(), pace.budget(), seconds);
    clock += seconds;
  }
  EXPECT_NEAR(pace.seconds_per_iteration(), 1.02e-5, 0.02e-5);
}

// One bit level of a wide range, where the nth exponent has k in proportion to 1 / n. The host's cores are a
// fifth slower than is assumed.
TEST(ScanPace, WeighsKAgainstExponentsOnOneCoreAndOnAGpu) {
  constexpr u64 kFirst = 80'000, kLast = 8'000'000, kStep = 8'000;
  for (const auto& [rate, threads] : {std::pair(2.8e9, 1U), {3e11, 16U}, {1e12, 4U}}) {
    const auto k_up_to = [&, rate = rate, threads = threads](u64 n) {
      return 5 * rate / threads * std::log(static_cast<double>(n) / kFirst);
    };
    const auto seconds_up_to = [&, rate = rate, threads = threads](u64 n) {
      return k_up_to(n) / rate + 6.6e-6 * static_cast<double>(n - kFirst) / threads;
    };
    ScanPace pace(threads);
    for (u64 n = kFirst; n < kLast; n += kStep) {
      ScanSummary summary;
      summary.seconds = seconds_up_to(n);
      summary.k_searched = k_up_to(n);
      summary.answered.front() = n - kFirst;
      pace.note(summary);
      if (summary.seconds < seconds_up_to(kLast) / 10) continue;
      const ScanWork left{k_up_to(kLast) - summary.k_searched, static_cast<double>(kLast - n)};
      ASSERT_NEAR(pace.seconds_for(left).value() / (seconds_up_to(kLast) - summary.seconds), 1, 0.15) << rate;
    }
  }
}

TEST(ProgressLine, KeepsWhatMattersMostWithin80Columns) {
  RunProgress progress{.share = 0.99999,
                       .seconds_left = 300'000,
                       .detail = "1,000 done, 2,000 to go, 0 prime",
                       .running_jobs = 3000,
                       .jobs = {{138000061, "prp", "cuda:0", 0.451, "7,692 it/s"}}};
  EXPECT_EQ(progress_line("hunt", progress, 79),
            "hunt: 99.9%, 3 d 11 h left, M138000061 PRP test 45.1%, 7,692 it/s");
  progress.failed_checks = 1;
  EXPECT_THAT(progress_line("hunt", progress, 79), HasSubstr("left, 1 failed check, M138000061"));
  EXPECT_THAT(progress_line("hunt", progress, {}),
              HasSubstr("it/s on cuda:0, 2,999 more running, 1,000 done"));
  for (size_t width = 0; width < 200; ++width)
    EXPECT_LE(progress_line("hunt", progress, width).size(), width);
}

TEST(JobBoard, ForgetsAJobThatHasEndedButNotItsErrors) {
  JobBoard board;
  auto run = std::make_shared<char>();
  for (const u64 errors : {1, 2})
    board.handler()({.exponent = 7, .kind = "ll", .errors = errors, .run = run});
  EXPECT_EQ(board.running().size(), 1U);
  run.reset();
  EXPECT_EQ(board.running().size(), 0U);
  EXPECT_EQ(board.failed_checks(), 2U);
}

TEST(JobList, CountsByEffortAndAllowsForTheLargestThatWaits) {
  JobList list;
  list.expect(100, 1);
  list.expect(300, 9);
  const JobProgress half{100, 50, 100, 0.01};
  EXPECT_EQ(list.state({&half, 1}).share, 0.05);
  EXPECT_EQ(list.state({&half, 1}).seconds_left, 9);
  EXPECT_EQ(list.state({}).share, 0.05);
  list.end(100);
  EXPECT_EQ(list.state({}).share, 0.1);
}

TEST(JobList, AfterAnEarlyEndItNeedsAtLeastTheTimeOfTheJobThatRuns) {
  JobList list;
  list.expect(100, 9);
  list.expect(300, 1);
  list.end(100);
  const JobProgress begun{.exponent = 300,
                          .iteration = 10,
                          .last_iteration = 100,
                          .seconds_per_iteration = 1,
                          .stage = "ECM",
                          .job_share = 0.1};
  EXPECT_EQ(list.state({&begun, 1}).seconds_left, 90);
}

// Four cores, each of which takes 8 s for a test that was planned at 4.
TEST(Forecast, FollowsTheTruePaceToTheLastTest) {
  constexpr u64 kTests = 40;
  Forecast forecast(1);
  forecast.set_spread(4);
  for (u64 test = 0; test < kTests; ++test)
    forecast.begin_test({.exponent = 1000 + test, .test_seconds = 1}, true, 0);
  for (u64 second = 1; second < 80; ++second) {
    std::vector<JobProgress> running;
    for (u64 test = second / 8 * 4; running.size() < 4; ++test) {
      if (second % 8 == 0) forecast.settle(1000 + test - 4);
      running.push_back({1000 + test, second % 8, 8, 1});
    }
    forecast.note_jobs(running, 1, true);
    if (second >= 8) {
      EXPECT_NEAR(forecast.seconds_left() / static_cast<double>(80 - second), 1, 0.35) << second;
    }
  }
}

// One core does P-1 and another a test, each at half the planned speed.
TEST(Forecast, CountsPm1TowardThePace) {
  Forecast forecast(1);
  const Plan with_pm1{.exponent = 1001, .seconds_after_search = 100, .test_seconds = 90, .pm1_seconds = 10};
  forecast.expect(with_pm1, 0, 0);
  forecast.begin_pm1(with_pm1);
  forecast.begin_test({.exponent = 1000, .test_seconds = 10}, true, 0);
  for (u64 second = 1; second <= 20; ++second) {
    const JobProgress pm1{
        .exponent = 1001, .stage = "stage 1", .job_share = static_cast<double>(second) / 40};
    forecast.note_jobs(std::vector{JobProgress{1000, second, 40, 1}, pm1}, 1, true);
  }
  EXPECT_NEAR(forecast.seconds_left(), 2 * (5 + 95), 0.01);
}

// A card ends a hundred tests a second, as planned, but only sixty in each of its first eight seconds.
TEST(Forecast, DoesNotTakeTheFillingOfACardForItsPace) {
  constexpr u64 kTests = 7'680, kSeconds = 80;
  Forecast forecast(1);
  forecast.set_spread(100);
  for (u64 test = 0; test < kTests; ++test)
    forecast.begin_test({.exponent = 10'000 + 2 * test, .test_seconds = 0.01}, true, 0);
  u64 ended = 0;
  for (u64 second = 1; second < kSeconds - 5; ++second) {
    for (const u64 end = ended + (second <= 8 ? 60 : 100); ended < end; ++ended)
      forecast.settle(10'000 + 2 * ended);
    forecast.note_jobs({}, 1, true);
    EXPECT_NEAR(forecast.seconds_left() / static_cast<double>(kSeconds - second), 1, 0.25) << second;
  }
}

TEST(Forecast, AKnownPrimeIsTestedTwiceAndACheckpointCounts) {
  Forecast forecast(2);
  forecast.begin_test({.exponent = 216091, .test_seconds = 10}, true, 0.5);
  EXPECT_NEAR(forecast.seconds_left(), 30, 0.01);
}

TEST(QueueForecast, ARunningTestEndsByItsOwnClockAndASearchWaitsForIt) {
  using gimps::WorkType;
  const std::vector<gimps::Assignment> lines{
      {.type = WorkType::Prp, .exponent = 1'000'000},
      {.type = WorkType::Factor, .exponent = 1 << 19, .low_bits = 60, .high_bits = 61}};
  const JobStatus job{.exponent = 1'000'000, .kind = "prp", .share = 0.5, .seconds_left = 700};
  const WorkSpeeds speeds{0x1p-40, 1e-3};
  EXPECT_NEAR(gimps::forecast(lines, {}, speeds, {})[1].seconds_left, 1001, 0.01);
  const std::vector<gimps::LineForecast> ends = gimps::forecast(lines, {}, speeds, {&job, 1});
  EXPECT_EQ(ends[0].job, &job);
  EXPECT_EQ(ends[0].seconds_left, 700);
  EXPECT_NEAR(ends[1].seconds_left, 701, 0.01);
}

std::vector<u64> share(const std::vector<u64>& exponents, Shard shard) {
  const auto source = share_of(exponents_from_list(exponents), shard, ShareCost::Tests);
  std::vector<u64> kept;
  for (InputExponent row; source->read({&row, 1}) == 1;) kept.push_back(row.exponent);
  return kept;
}

TEST(ExponentShares, AreBalancedByTheCostOfTheirTests) {
  // All are Mersenne primes but the last, which has a factor at k = 11.
  const std::vector<u64> list{86243, 110503, 132049, 216091, 138000133};
  EXPECT_THAT(share(list, {0, 2}), testing::ElementsAre(216091));
  EXPECT_THAT(share(list, {1, 2}), testing::ElementsAre(86243, 110503, 132049, 138000133));
}

TEST(ExponentShares, CoverSeveralBlocksOnceAndInOrder) {
  std::vector<u64> all(9000);
  std::iota(all.begin(), all.end(), 2);
  std::vector<u64> joined;
  for (u64 index = 0; index < 3; ++index) {
    const std::vector<u64> part = share(all, {index, 3});
    EXPECT_TRUE(std::ranges::is_sorted(part));
    joined.insert(joined.end(), part.begin(), part.end());
  }
  std::ranges::sort(joined);
  EXPECT_EQ(joined, all);
}

TEST(Announcement, OfAPrimeThatIsNotKnownSaysWhatToDoEvenWhenQuiet) {
  std::string told;
  Log log([&](std::string_view message) { told = message; });
  log.set_quiet(true);
  announce_prime(138000061, true, log);
  EXPECT_THAT(
      told, testing::AllOf(HasSubstr("not among the 52 known"), HasSubstr("prove 138000061 --shift random")));
}

}  // namespace
}  // namespace mersenne
