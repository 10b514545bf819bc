// Which engine gets what, and how a scan ends early.

#include "core/base/errors.h"
#include "core/devices/unit_sizer.h"
#include "core/ledger/ledger.h"
#include "core/search/cpu/cpu_engine.h"
#include "core/search/pipeline/ghz_days.h"
#include "tests/core/search/pipeline/scan_fixture.h"

namespace mersenne {
namespace {

constexpr u64 kSurvivor = 1277;  // has no known factor

class ScanDispatch : public ScanTest {
 protected:
  bool noticed(const char* words) const { return notices.text().find(words) != std::string::npos; }

  const Depth hours = Depth::of_bits(70, 71);
  std::shared_ptr<WatchedEngine> gpu = std::make_shared<WatchedEngine>("cuda:0", 5);
};

TEST_F(ScanDispatch, OneExponentFillsEverySlotOfEveryEngineEvenOnOneThread) {
  request.threads = 1;
  services.engines.chosen = {cpu, gpu};
  std::atomic<int> inside = 0;
  std::atomic<bool> all_met = true;
  cpu->before = gpu->before = [&](const WorkUnit&) {
    ++inside;
    if (!eventually([&] { return inside >= 6; })) all_met = false;
  };
  EXPECT_EQ(scan({kSurvivor}, Depth::of_k(1'000'000, 1'600'000)), "1277,no-factor,1000000,1600000\n");
  EXPECT_TRUE(all_met);
  EXPECT_EQ(cpu->k_asked + gpu->k_asked, 600'001U);
}

TEST_F(ScanDispatch, UnlikeEnginesGiveOneAnswer) {
  const std::vector<u64> exponents = primes_one_by_one(138'000'000, 138'001'000);
  const Depth depth = Depth::of_k(1, 20'000);
  services.engines.chosen = {make_cpu_engine(2), gpu};
  EXPECT_EQ(scan(exponents, depth), rows_by_trial_division(exponents, depth, false));
  EXPECT_EQ(notices.text(), "");
}

TEST_F(ScanDispatch, FactorEndsADeepSearch) {
  const u64 k = 936124024;
  EXPECT_EQ(scan({66362159}, Depth::of_k(k - 1000, u64{1} << 60)),
            "66362159,factored,124246422648815633,936123024,936124024\n");
}

TEST_F(ScanDispatch, SmallJobOpensNoGpu) {
  bool opened = false;
  services.engines = {{}, cpu, [&] {
                        opened = true;
                        return EngineList{gpu};
                      }};
  EXPECT_EQ(scan({138000133}, Depth::of_bits(0, 80)), "138000133,factored,3036002927,1,11\n");
  EXPECT_FALSE(opened);
}

TEST_F(ScanDispatch, BigJobRunsOnTheCpuUntilTheGpuHasStarted) {
  services.engines = {{}, cpu, [&] {
                        eventually([&] { return cpu->units > 0; });
                        return EngineList{gpu};
                      }};
  // A copy, as a stop may leave this thread behind.
  gpu->before = [source = stop](const WorkUnit&) mutable { source.request_stop(); };
  scan({kSurvivor}, hours);
  EXPECT_TRUE(summary.interrupted);
  EXPECT_GT(cpu->units, 0U);
  EXPECT_GT(gpu->units, 0U);
}

TEST_F(ScanDispatch, FallbackRestsWhileAChosenDeviceIsSound) {
  services.engines = {{gpu}, cpu};
  scan(primes_one_by_one(1000, 2000), Depth::of_k(1, 1000));
  EXPECT_GT(gpu->units, 0U);
  EXPECT_EQ(cpu->units, 0U);
}

TEST_F(ScanDispatch, FailedUnitTriesTheOtherDeviceAndThenTheCpu) {
  const auto other = std::make_shared<WatchedEngine>("opencl:0");
  services.engines = {{gpu, other}, cpu};
  gpu->before = other->before = [](const WorkUnit&) { throw Fault("out of order"); };
  cpu->before = [&](const WorkUnit&) { EXPECT_EQ(gpu->units * other->units, 1U); };
  EXPECT_EQ(scan({97}, Depth::of_k(1, 100)), "97,factored,11447,1,59\n");
  EXPECT_TRUE(noticed("failed on cuda:0") && noticed("failed on opencl:0") && noticed("out of order"));
  EXPECT_FALSE(noticed("retired"));
}

TEST_F(ScanDispatch, NoSoundEngineIsAFaultAndRecordsNothing) {
  Ledger ledger(folder / "db", services.context);
  services.ledger = &ledger;
  cpu->after = [](const WorkUnit&, SearchResult& result) { --result.tally.positions; };
  EXPECT_THROW(scan({kSurvivor}, hours), Fault);
  EXPECT_TRUE(noticed("cpu keeps failing"));
  EXPECT_TRUE(ledger.look_up(kSurvivor).empty());
  EXPECT_TRUE(sink.rows.empty());
}

TEST_F(ScanDispatch, OverflowSplitsUnitsOfBothShapes) {
  cpu->after = [](const WorkUnit& unit, SearchResult& result) {
    result.overflowed = unit.asked_spans().size() > 3 || unit.spans[0].count > 500;
  };
  const std::vector<u64> exponents = primes_one_by_one(1000, 1200);
  EXPECT_EQ(scan(exponents, Depth::of_k(1, 3000)),
            rows_by_trial_division(exponents, Depth::of_k(1, 3000), false));
  EXPECT_EQ(lines_of(notices.text()).size(), 1U);

  cpu->after = [](const WorkUnit&, SearchResult& result) { result.overflowed = true; };
  EXPECT_THROW(scan(exponents, Depth::of_k(1, 3000)), Fault);
}

TEST_F(ScanDispatch, Fp64FallsBackWithOneNotice) {
  request.kernel = KernelFamily::Fp64;
  scan({11}, Depth());
  EXPECT_EQ(notices.text(), "");
  scan({kSurvivor}, Depth::of_k(1, 20'000));
  EXPECT_EQ(lines_of(notices.text()).size(), 1U);
  EXPECT_TRUE(noticed("--kernel fp64 falls back"));
}

TEST_F(ScanDispatch, StopKeepsTheSlicesThatWereFinished) {
  Ledger ledger(folder / "db", services.context);
  services.ledger = &ledger;
  request.sieve = SieveMode::Classes;
  cpu->before = [&](const WorkUnit&) {
    if (cpu->units == 3) stop.request_stop();
  };
  EXPECT_EQ(scan({kSurvivor, 138000013}, hours), "");
  EXPECT_TRUE(summary.interrupted);
  double saved = 0;
  for (const LedgerEntry& entry : ledger.look_up(std::vector<u64>{kSurvivor, 138000013})) {
    for (const KRange& range : entry.searched.ranges()) saved += range.size().to_double();
  }
  EXPECT_GT(saved, 0);
  EXPECT_LE(saved, summary.k_searched);
}

TEST_F(ScanDispatch, StopDoesNotWaitForAStuckDevice) {
  services.engines.chosen = {gpu};
  const auto released = std::make_shared<std::atomic<bool>>(false);
  const auto left = std::make_shared<std::atomic<bool>>(false);
  gpu->before = [released, left, stop = stop](const WorkUnit&) mutable {
    stop.request_stop();
    eventually([&] { return released->load(); });
    *left = true;
  };
  scan({kSurvivor}, Depth::of_k(1, 10));
  EXPECT_TRUE(summary.interrupted);
  EXPECT_FALSE(*left);
  *released = true;
  services.engines = {};
  EXPECT_TRUE(eventually([&] { return gpu.use_count() == 1; }));
}

TEST_F(ScanDispatch, DeepRunSavesReportsAndWritesWhileItGoes) {
  Ledger ledger(folder / "db", services.context);
  services.ledger = &ledger;
  services.progress = [&](const ScanSummary& so_far) {
    if (so_far.exponents() == 1 && so_far.ghz_days > 0 && !ledger.look_up(kSurvivor).empty())
      stop.request_stop();
  };
  EXPECT_EQ(scan({138000133, kSurvivor}, Depth::of_bits(0, 80)), "138000133,factored,3036002927,1,11\n");
  EXPECT_TRUE(summary.interrupted);
}

TEST_F(ScanDispatch, EndlessSourceEndsAtAStopWithABeginningOfTheAnswer) {
  sink.after_write = [&] {
    if (sink.rows.size() > 10'000) stop.request_stop();
  };
  summary =
      run_scan(*exponents_from_range(2, kExponentLimit - 1), Depth::of_k(1, 1), sink, request, services);
  EXPECT_TRUE(summary.interrupted);
  EXPECT_EQ(text_of(sink.rows), rows_by_trial_division(primes_one_by_one(2, sink.rows.back().exponent),
                                                       Depth::of_k(1, 1), false));
}

TEST_F(ScanDispatch, FailingSinkEndsTheSearch) {
  sink.after_write = [] { throw Fault("disk full"); };
  EXPECT_THROW(scan({138000133, kSurvivor}, Depth::of_bits(0, 80)), Fault);
}

TEST(UnitSizer, ReachesAnyRateInAFewUnits) {
  for (const double rate : {1e7, 1e9, 9e11}) {
    UnitSizer sizer(0.1);
    for (int unit = 0; unit < 7; ++unit) sizer.measure(sizer.full_unit(), 1e-4 + sizer.full_unit() / rate);
    EXPECT_NEAR(sizer.full_unit() / rate, 0.1, 0.005);
    const double settled = sizer.full_unit();
    sizer.measure(1, 1e-4);
    EXPECT_EQ(sizer.full_unit(), settled);
    sizer.measure(settled, 60);
    EXPECT_EQ(sizer.full_unit(), settled / 4);
  }
}

TEST(GhzDays, MatchTheCreditOfALevel) {
  const double level = k_range_of_bits(kSurvivor, 76, 77).size().to_double();
  EXPECT_NEAR(level * ghz_days_per_k(77), 0.016968 * 0x1p29 * 1680 / kSurvivor, 1e-6);
}

}  // namespace
}  // namespace mersenne
