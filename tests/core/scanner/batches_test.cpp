// The fibers and threads of jobs in batches, on a stand-in for a GPU. With no driver in the way,
// ThreadSanitizer sees all of it.
#include <gmock/gmock.h>

#include <atomic>

#include "core/factoring/ecm/ecm_job.h"
#include "core/factoring/pm1/pm1_job.h"
#include "core/hunt/planner.h"
#include "core/math/primes.h"
#include "core/squaring/gmp_squarer.h"
#include "core/squaring/squarer_batch.h"
#include "tests/support/files.h"
#include "tests/support/test_prover.h"

namespace mersenne {
namespace {

class BatchingGpu : public GmpSquaringDevice {
 public:
  static constexpr u32 kWords = 64;

  std::string name() const override { return "cuda:0"; }
  unsigned cores() const override { return 0; }
  unsigned places_that_fill(u64 /*exponent*/) const override { return 4; }
  std::optional<BatchOffer> batch_offer(const BatchRequest& /*request*/) override {
    return BatchOffer{"gmp", kWords, 4, 1, 512, 512, 1e-4, 2e-4};
  }
  std::shared_ptr<ResidueBatch> make_batch(const BatchRequest& request) override {
    return make_squarer_batch(*this, request);
  }
};

class JobsInBatches : public testing::Test {
 protected:
  ScannerSettings settings() const {
    return {
        with_squaring_gpus({std::make_shared<BatchingGpu>()}), folder_ / "ledger.db", {folder_ / "saved"}};
  }

  const TemporaryFolder folder_;
  const RunContext silent_{{}, Log([](std::string_view) {})};
};

TEST_F(JobsInBatches, TestsFindThePrimesThoughStopped) {
  std::vector<TestRequest> requests;
  for (const u64 exponent : primes_between(300, 620)) requests.push_back({exponent, TestMethod::Prp});
  std::atomic<u64> reports = 0;
  std::stop_source stop;
  const auto stop_soon = [&](const JobProgress&) {
    if (++reports == 30) stop.request_stop();
  };
  Scanner scanner(settings(), silent_);
  EXPECT_THROW(run_tests(scanner, requests, {.stop = stop.get_token(), .on_progress = stop_soon},
                         [](const Verdict&) {}),
               Interrupted);
  std::vector<u64> primes;
  size_t in_batches = 0;
  run_tests(scanner, requests, {}, [&](const Verdict& verdict) {
    if (verdict.status != TestStatus::Composite) primes.push_back(verdict.exponent);
    in_batches += verdict.transform_length == BatchingGpu::kWords ? 1 : 0;
  });
  EXPECT_THAT(primes, testing::ElementsAre(521, 607));
  EXPECT_GT(in_batches, 0U);
}

TEST_F(JobsInBatches, Pm1FindsAFactorInStage2) {
  Scanner scanner(settings(), silent_);
  std::vector<mpz_class> found;
  JobRunner jobs(scanner.jobs(), {});
  for (const u64 exponent : {71, 73, 79, 97, 103, 67, 109, 113, 139, 151}) {
    jobs.add(Pm1Order{{exponent, {67, 2677}}, [&, exponent](const Pm1Result& result) {
                        if (exponent == 67) found = result.found.primes;
                      }});
  }
  jobs.wait();
  EXPECT_THAT(found, testing::ElementsAre(193707721));
}

TEST_F(JobsInBatches, Pm1IsNotPlannedWhereItsSetUpCostsMoreThanItSaves) {
  class FastCard : public MeasuredSpeeds {
   public:
    using MeasuredSpeeds::MeasuredSpeeds;
    double seconds_a_k(u64 /*exponent*/, unsigned /*level*/) override { return 1; }
    double seconds_a_squaring(u64 exponent) override { return 3e-11 * static_cast<double>(exponent); }
    Stage2Room stage_2_room(u64 /*exponent*/) override { return {u64{1} << 26}; }
  };
  Scanner scanner(settings(), silent_);
  FastCard speeds(scanner.devices(), silent_);
  EXPECT_TRUE(Planner(speeds).plan({20'011}).pm1);
  speeds.expect_exponents(1000);
  EXPECT_FALSE(Planner(speeds).plan({20'011}).pm1);
  EXPECT_TRUE(Planner(speeds).plan({1'500'007}).pm1);
}

TEST_F(JobsInBatches, CurvesThatWereSetUpAheadFindTheirFactor) {
  Scanner scanner(settings(), silent_);
  std::vector<CurveFind> found;
  JobRunner jobs(scanner.jobs(), {});
  const CurveGoal goal{
      .b1 = 961, .b2 = 2000, .curves = 20, .first = CurveName{CurveKind::Param3, 4083875522}};
  jobs.add(EcmOrder{{1069, goal}, [&](const EcmResult& result) { found = result.found; }});
  jobs.wait();
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found.front().prime, mpz_class("17481727674576239"));
  EXPECT_EQ(found.front().curve.sigma, 4083875531U);
}

}  // namespace
}  // namespace mersenne
