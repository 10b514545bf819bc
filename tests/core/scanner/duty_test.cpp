#include "core/devices/duty.h"

#include <gtest/gtest.h>

#include <future>

#include "core/devices/watched_engines.h"
#include "core/search/check/gmp_engine.h"
#include "core/search/pipeline/region_timing.h"
#include "core/search/pipeline/unit_runner.h"

namespace mersenne {
namespace {

using namespace std::chrono_literals;

// From a turn's start to that of the next, when its calls end so long after it.
Duty::Clock::duration period_of(double share, Duty::Calls calls,
                                const std::vector<Duty::Clock::duration>& overtimes) {
  const Duty::Clock::time_point start(1h);
  Duty::Turn turn{.end = start + 200ms, .most_busy = overtimes.size()};
  for (const Duty::Clock::duration overtime : overtimes) turn.add_overtime(overtime, calls);
  return turn.start_of_next(share, calls) - start;
}

TEST(Duty, AGpuRestsInProportionToItsLastCall) {
  EXPECT_EQ(period_of(0.5, Duty::Calls::ShareTheDevice, {-50ms}), 400ms);
  EXPECT_EQ(period_of(0.5, Duty::Calls::ShareTheDevice, {300ms, 100ms}), 1000ms);
  EXPECT_EQ(period_of(0.25, Duty::Calls::ShareTheDevice, {5s}), 20800ms);
}

TEST(Duty, CoresRestInProportionToTheirMean) {
  EXPECT_EQ(period_of(0.5, Duty::Calls::HaveACoreEach, {300ms, 100ms}), 800ms);
  EXPECT_EQ(period_of(0.5, Duty::Calls::HaveACoreEach, {300ms, -100ms}), 700ms);
}

TEST(Duty, AStopEndsARest) {
  std::stop_source stop;
  Duty rarely(1e-6, Duty::Calls::HaveACoreEach, stop.get_token());
  { const Duty::Busy busy(rarely); }
  std::this_thread::sleep_for(210ms);
  auto resting = std::async(std::launch::async, [&] { const Duty::Busy busy(rarely); });
  EXPECT_EQ(resting.wait_for(50ms), std::future_status::timeout);  // its rest would last for days
  stop.request_stop();
  resting.get();
}

// It has room for six calls, which take no time.
class InstantCard : public GmpEngine {
 public:
  InstantCard() : GmpEngine(6) {}
  double unit_seconds() const override { return 0.36; }
  SearchResult search(const WorkUnit& /*unit*/) override { return {}; }
};

TEST(Duty, AllUnitsThatAGpuHasAtOnceLastUnderASecond) {
  DeviceWatch watch{std::make_shared<Watchdog>(std::make_shared<DeviceRecord>("gpu", Log()), 600, nullptr,
                                               std::stop_token())};
  const auto card = [&] { return under_watch({.search = std::make_shared<InstantCard>()}, watch).search; };
  EXPECT_EQ(card()->unit_seconds(), 0.36);
  watch.duty = std::make_shared<Duty>(0.5, Duty::Calls::ShareTheDevice, std::stop_token());
  EXPECT_LT(6 * card()->unit_seconds(), 0.8);
  EXPECT_EQ(card()->probe_seconds(), InstantCard().probe_seconds());
}

TEST(Duty, ASearchTellsHowLongItRested) {
  const auto duty = std::make_shared<Duty>(0.5, Duty::Calls::ShareTheDevice, std::stop_token());
  const auto card = under_watch({.search = std::make_shared<InstantCard>()}, {.duty = duty}).search;
  double rested = card->search({}).seconds_rested;
  EXPECT_EQ(rested, 0);
  for (int call = 0; call < 5'000 && rested == 0; ++call) {
    std::this_thread::sleep_for(2ms);
    rested = card->search({}).seconds_rested;
  }
  EXPECT_GT(rested, 0);
}

// These two claim a rest that is longer than the call, so a time from which it is taken is negative.
TEST(Duty, ARestDoesNotCountInTheTimingOfTheSearch) {
  class RestedCard : public InstantCard {
    SearchResult search(const WorkUnit& /*unit*/) override { return {.seconds_rested = 1e6}; }
  } card;
  RegionTiming timing{.region_time = 1};
  timing.measure(card, false, 6, {}, 1277, {1, 1000});
  EXPECT_LT(timing.seconds_a_k, 0);
}

TEST(Duty, NorInTheTimeByWhichUnitsAreSized) {
  class RestedEngine : public GmpEngine {
    SearchResult search(const WorkUnit& unit) override {
      SearchResult result = GmpEngine::search(unit);
      result.seconds_rested = 1e6;
      return result;
    }
  } engine;
  const auto round = std::make_shared<Round>();
  round->spans = {{1277, 1, 100}};
  const UnitOutcome outcome = UnitRunner({}, std::make_shared<UnitChecker>(), Log())
                                  .run(engine, make_queued_unit(round, {0, 0, 0, 100}), [] {});
  EXPECT_EQ(outcome.failure, "");
  EXPECT_LT(outcome.seconds, 0);
}

}  // namespace
}  // namespace mersenne
