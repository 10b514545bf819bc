// What the scanner remembers from one job to the next, and what ends its long jobs.

#include <gmock/gmock.h>

#include <atomic>

#include "core/search/check/gmp_engine.h"
#include "tests/core/jobs/unreliable_device.h"
#include "tests/support/files.h"
#include "tests/support/notice_capture.h"
#include "tests/support/program.h"
#include "tests/support/system.h"
#include "tests/support/test_prover.h"

namespace mersenne {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr u64 kDaysLongTest = 6'972'593;

struct CallbackSink : RowSink {
  void write(std::span<const Row> /*rows*/) override {
    if (on_write) on_write();
  }
  std::function<void()> on_write;
};

// A sound engine but for what `spoil` does to its results. Known answers pass by.
struct SpoiledEngine : GmpEngine {
  std::string name() const override { return "unreliable"; }

  SearchResult search(const WorkUnit& unit) override {
    SearchResult result = GmpEngine::search(unit);
    if (unit.kernel == nullptr) spoil(result);
    return result;
  }

  std::function<void(SearchResult&)> spoil = [](SearchResult&) {};
};

class OneScanner : public testing::Test {
 protected:
  OneScanner() {
    settings_.devices.includes_cpu = false;
    settings_.devices.open_gpus = [this] {
      return std::vector<DeviceEngines>{{"", search_, make_cpu_number_engine(), squaring_}};
    };
  }

  Scanner& scanner() { return scanner_ ? *scanner_ : scanner_.emplace(settings_, notices_.context()); }

  ScanSummary scan(const std::vector<u64>& exponents, const Depth& depth, const ScanOptions& options = {}) {
    return scanner().scan(*questions_at_depth(*exponents_from_list(exponents), depth), sink_, {}, options);
  }

  std::vector<Verdict> prove(const std::vector<TestRequest>& requests, const JobOptions& options = {}) {
    std::vector<Verdict> verdicts;
    run_tests(scanner(), requests, options, [&](const Verdict& verdict) { verdicts.push_back(verdict); });
    return verdicts;
  }

  const TemporaryFolder folder_;
  const NoticeCapture notices_;
  const std::shared_ptr<SpoiledEngine> search_ = std::make_shared<SpoiledEngine>();
  const std::shared_ptr<UnreliableDevice> squaring_ =
      std::make_shared<UnreliableDevice>([](const UnreliableDevice::Step&) {});
  ScannerSettings settings_{cpu_alone(), folder_ / "ledger.db", {folder_ / "checkpoints"}};
  CallbackSink sink_;
  std::optional<Scanner> scanner_;
};

TEST_F(OneScanner, AFailedOutputStopsTheProofsBehindIt) {
  std::atomic<bool> proving = false;
  sink_.on_write = [&] {
    EXPECT_TRUE(eventually([&] { return proving.load(); }));
    throw Fault("disk full");
  };
  const ScanOptions options{.prove = true, .on_job_progress = [&](const JobProgress& progress) {
                              if (progress.exponent == kDaysLongTest) proving = true;
                            }};
  EXPECT_THAT(
      [&] {
        scan({127, kDaysLongTest}, Depth::of_k(1, 1), options);
      },
      ThrowsMessage<Fault>(HasSubstr("disk full")));
  EXPECT_TRUE(folder_.has("checkpoints/M6972593.ll"));
}

TEST_F(OneScanner, AFailedLedgerStopsAProofThatAsksNothingOfIt) {
  if (kOnWindows) GTEST_SKIP() << "Windows lets nobody remove a ledger that is open";
  const auto break_the_ledger = [&](const JobProgress&) {
    const SearchedRange unsaved{1277, {1, 10}};
    if (std::filesystem::remove(folder_ / "ledger.db")) scanner().ledger()->record({&unsaved, 1}, {});
  };
  EXPECT_THAT(
      [&] { scan({kDaysLongTest}, Depth::of_k(1, 1), {.prove = true, .on_job_progress = break_the_ledger}); },
      ThrowsMessage<Fault>(HasSubstr("cannot use the ledger")));
  scanner_.reset();
  EXPECT_THAT([&] { prove({{kDaysLongTest}}, {.on_progress = break_the_ledger}); },
              ThrowsMessage<Fault>(HasSubstr("cannot use the ledger")));
  EXPECT_TRUE(folder_.has("checkpoints/M6972593.ll"));
}

TEST_F(OneScanner, FailuresAddUpOverBatchesAndRetireADeviceFromAllWork) {
  settings_.devices.names_gpus = true;
  search_->spoil = [](SearchResult& result) { --result.tally.positions; };
  for (const u64 exponent : {1277, 1619, 1753}) {
    EXPECT_THAT(notices_.text(), testing::Not(HasSubstr("retired")));
    EXPECT_EQ(scan({exponent}, Depth::of_k(1, 100)).engines.front().failures, 1);
  }
  EXPECT_THAT(notices_.text(), HasSubstr("unreliable keeps failing, and is retired"));
  EXPECT_EQ(scan({2267}, Depth::of_k(1, 100)).engines.front().name, "cpu");
  EXPECT_EQ(prove({{127}}).front().status, TestStatus::Prime);
  EXPECT_EQ(squaring_->steps(), 0);
}

TEST_F(OneScanner, NearMissesAddUpOverBatches) {
  settings_.devices.names_gpus = true;
  // Too slight a loss for one batch to show.
  search_->spoil = [](SearchResult& result) {
    std::erase_if(result.matches,
                  [](const Match& match) { return match.offset > 24 && match.offset / 4620 % 5 < 2; });
  };
  u64 batches = 0;
  for (u64 k = u64{1} << 30; notices_.text().empty() && batches < 200; k += 46'200, ++batches) {
    scan({138'000'001}, Depth::of_k(k, k + 46'199));
  }
  EXPECT_GT(batches, 2);
  EXPECT_THAT(notices_.text(), HasSubstr("over its latest units"));
}

TEST_F(OneScanner, ATestThatEveryDeviceDeclinesHasNoVerdict) {
  struct Declining : GmpSquaringDevice {
    std::unique_ptr<Squarer> make_squarer(const SquarerRequest& /*request*/) override { return nullptr; }
  };
  settings_.devices.cpu.squaring = std::make_shared<Declining>();
  EXPECT_THAT([&] { prove({{127}}); }, ThrowsMessage<Fault>(HasSubstr("no device can work on M127")));
  EXPECT_FALSE(scanner().ledger()->look_up(127).verdict(TestMethod::LucasLehmer));

  PrimalityTest test({127});
  ASSERT_TRUE(test.begin({}));
  EXPECT_FALSE(test.run_on(*settings_.devices.cpu.squaring, {}));
  EXPECT_THAT([&] { test.finish({}); }, ThrowsMessage<Fault>(HasSubstr("has no verdict")));
}

TEST_F(OneScanner, ARunThatDisputesTheLedgerIsNotCountedTwice) {
  settings_.checkpoints.seconds = 0;
  scanner().ledger()->record_verdict({2699, TestMethod::Prp, TestStatus::ProbablePrime, 2699, 1});
  const auto is_disputed_after_a_test = [&] {
    JobRunner group(scanner().jobs(), {});
    group.add(
        TestOrder{.request = {.exponent = 2699, .double_check = true}, .deliver = [](const Verdict&) {}});
    group.wait();
    return scanner().ledger()->look_up(2699).in_dispute();
  };
  EXPECT_TRUE(is_disputed_after_a_test());
  EXPECT_TRUE(is_disputed_after_a_test());  // its checkpoint has answered
  scanner().finish();
  EXPECT_FALSE(is_disputed_after_a_test());
}

TEST_F(OneScanner, OneExponentTwiceIsOneTest) {
  std::atomic<int> tests = 0;
  settings_.devices.threads = 4;
  // Only a test's first slice is so short.
  const auto count_starts = [&](const JobProgress& progress) { tests += progress.iteration <= 104; };
  const std::vector<Verdict> verdicts = prove({{9689}, {9689}, {9689}}, {.on_progress = count_starts});
  ASSERT_EQ(verdicts.size(), 3);
  for (const Verdict& verdict : verdicts) EXPECT_EQ(verdict.status, TestStatus::Prime);
  EXPECT_EQ(tests, 1);

  // Also where the two come from different batches, and only the ledger tells the second of the first.
  JobRunner group(scanner().jobs(), {.on_progress = count_starts});
  for (int i = 0; i < 3; ++i)
    group.add(TestOrder{.request = {9689, TestMethod::Prp}, .deliver = [](const Verdict&) {}});
  group.wait();
  EXPECT_EQ(tests, 2);
}

}  // namespace
}  // namespace mersenne
