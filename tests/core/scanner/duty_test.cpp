#include "core/devices/duty.h"

#include <gtest/gtest.h>

#include "core/base/stopwatch.h"
#include "core/devices/watched_engines.h"
#include "core/search/check/gmp_engine.h"
#include "core/search/pipeline/region_timing.h"
#include "core/search/pipeline/unit_runner.h"

namespace mersenne {
namespace {

// A busy machine can only make it longer.
TEST(Duty, RestsInProportionUntilAStop) {
  std::stop_source stop;
  Duty duty(0.5, Duty::Calls::ShareTheDevice, stop.get_token());
  const Stopwatch stopwatch;
  {
    const Duty::Busy busy(duty);
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
  }
  { const Duty::Busy next(duty); }
  EXPECT_GE(stopwatch.seconds(), 0.6);

  Duty rarely(1e-6, Duty::Calls::HaveACoreEach, stop.get_token());
  { const Duty::Busy busy(rarely); }
  std::this_thread::sleep_for(std::chrono::milliseconds(210));
  std::jthread resting([&] { const Duty::Busy busy(rarely); });
  stop.request_stop();  // or the test would last for days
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
  const auto duty = std::make_shared<Duty>(0.2, Duty::Calls::ShareTheDevice, std::stop_token());
  const auto card = under_watch({.search = std::make_shared<InstantCard>()}, {.duty = duty}).search;
  {
    const Duty::Busy busy(*duty);
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
  }
  EXPECT_GT(card->search({}).seconds_rested, 0.05);  // of a second that is due
}

TEST(Duty, ARestDoesNotCountInTheTimingOfTheSearch) {
  class RestingCard : public InstantCard {
    SearchResult search(const WorkUnit& /*unit*/) override {
      const Stopwatch stopwatch;
      std::this_thread::sleep_for(std::chrono::milliseconds(400));
      return {.seconds_rested = stopwatch.seconds()};
    }
  } card;
  RegionTiming timing{.region_time = 1};
  timing.measure(card, false, 6, {}, 1277, {1, 1000});
  EXPECT_LT(6 * 1000 * timing.seconds_a_k, 0.4);
}

TEST(Duty, NorInTheTimeByWhichUnitsAreSized) {
  class RestedEngine : public GmpEngine {
    SearchResult search(const WorkUnit& unit) override {
      SearchResult result = GmpEngine::search(unit);
      result.seconds_rested = 1000;
      return result;
    }
  } engine;
  const auto round = std::make_shared<Round>();
  round->spans = {{1277, 1, 100}};
  const UnitOutcome outcome = UnitRunner({}, std::make_shared<UnitChecker>(), Log())
                                  .run(engine, make_queued_unit(round, {0, 0, 0, 100}), [] {});
  EXPECT_EQ(outcome.failure, "");
  EXPECT_NEAR(outcome.seconds, -1000, 600);
}

}  // namespace
}  // namespace mersenne
