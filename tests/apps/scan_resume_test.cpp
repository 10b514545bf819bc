// Runs that are stopped or killed, and then repeated.
#include <csignal>
#include <random>
#include <thread>

#include "core/base/errors.h"
#include "core/ledger/ledger_reader.h"
#include "tests/apps/scan_runs.h"

namespace mersenne {
namespace {

using testing::HasSubstr;

// How many k the folder's ledger holds as searched.
double k_in_ledger(const TemporaryFolder& folder) {
  double total = 0;
  const auto add = [&](std::span<const LedgerEntry> entries) {
    for (const LedgerEntry& entry : entries) {
      for (const KRange& range : entry.searched.ranges()) total += range.size().to_double();
    }
  };
  try {
    LedgerReader(folder / "mersenne-scan.db", [](std::string_view problem) {
      ADD_FAILURE() << problem;
    }).read(add);
  } catch (const UsageError&) {
    return 0;  // it is not made yet
  }
  return total;
}

void rest_for(unsigned milliseconds) { std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds)); }

// The ledger saves by the clock. Holding the process still brings the next save on at little cost in work.
void hold_until_a_save_is_due(Process& scan) {
  scan.signal(SIGSTOP);
  rest_for(1000);
  scan.signal(SIGCONT);
}

class KilledScan {
 public:
  KilledScan(std::string exponents, u64 depth) : exponents_(std::move(exponents)), depth_(depth) {}

  void expect_to_survive(unsigned kills) {
    for (unsigned done = 0; done < kills && !testing::Test::HasFailure();) {
      if (kill_after_it_advances()) {
        ++done;
      } else {
        depth_ += depth_ / 2;  // the machine is too fast for this question
      }
      if (done % 2 == 1) kill_around_a_save();
    }
    ASSERT_EQ(run_program(folder_, command()).status, 0);
    EXPECT_TRUE(folder_.read("results.csv") == kScanHeader + scanned_rows(question() + " --no-db"));
    EXPECT_THAT(run_program(folder_, command()).err, HasSubstr("nothing searched"));
  }

 private:
  std::string question() const { return exponents_ + " --device cpu --k " + std::to_string(depth_); }
  Words command() {
    return words_of("scan --out results.csv --threads " + std::to_string(1 + random_() % 2) + ' ' +
                    question());
  }

  bool kill_after_it_advances() {
    const double before = k_in_ledger(folder_);
    std::filesystem::remove(folder_ / "results.csv");
    Process scan(folder_, program_with(command()));
    const auto advanced = [&] {
      rest_for(40 + random_() % 80);
      if (!scan.running() || k_in_ledger(folder_) > before) return true;
      hold_until_a_save_is_due(scan);
      return false;
    };
    EXPECT_TRUE(eventually(advanced));
    rest_for(random_() % 50);
    scan.signal(SIGKILL);
    const RunResult result = scan.wait();
    if (result.killed) {
      EXPECT_GT(k_in_ledger(folder_), before);
    } else {
      EXPECT_EQ(result.status, 0) << result;
    }
    return result.killed;
  }

  void kill_around_a_save() {
    const double before = k_in_ledger(folder_);
    Process scan(folder_, program_with(command()));
    rest_for(random_() % 100);
    hold_until_a_save_is_due(scan);
    rest_for(random_() % 8);
    scan.signal(SIGKILL);
    scan.wait();
    EXPECT_GE(k_in_ledger(folder_), before);
  }

  const TemporaryFolder folder_;
  const std::string exponents_;
  u64 depth_;
  std::minstd_rand random_{1};
};

const std::string kWideExponents = "--range 1000000:1300000";
const std::string kDeepExponent = "--exponents 66362159 --all-factors";  // with a factor at k = 936,124,024

TEST(ScanKilled, AWideRunEndsWithTheBytesOfAnUnbrokenOne) {
  KilledScan(kWideExponents, 60'000).expect_to_survive(2);
}
TEST(ScanKilled, ADeepRunEndsWithTheBytesOfAnUnbrokenOne) {
  KilledScan(kDeepExponent, 1'000'000'000).expect_to_survive(2);
}
TEST(ScanKilledFull, AWideRun) { KilledScan(kWideExponents, 1'000'000).expect_to_survive(25); }
TEST(ScanKilledFull, ADeepRun) { KilledScan(kDeepExponent, 15'000'000'000).expect_to_survive(25); }

class ScanStopped : public testing::TestWithParam<int> {};

TEST_P(ScanStopped, SavesItsWorkAndLeavesTheOutputFileAlone) {
  const TemporaryFolder folder;
  folder.write("results.csv", "earlier results\n");
  Process scan(
      folder,
      program_with(words_of("scan --exponents 1277 --bits 80 --device cpu --threads 1 --out results.csv")));
  ASSERT_TRUE(eventually([&] {
    rest_for(100);
    hold_until_a_save_is_due(scan);
    return scan.err().find("k/s") != std::string::npos;
  }));
  scan.signal(GetParam());
  const RunResult result = scan.wait();
  EXPECT_FALSE(result.killed);
  EXPECT_EQ(result.status, 128 + GetParam());
  EXPECT_THAT(result.err, HasSubstr("repeat the command to resume"));
  EXPECT_GT(k_in_ledger(folder), 0);
  EXPECT_EQ(folder.read("results.csv"), "earlier results\n");
}

INSTANTIATE_TEST_SUITE_P(Signal, ScanStopped, testing::Values(SIGINT, SIGTERM, SIGHUP));

TEST(ScanRepeated, DoesOnlyTheNewPartAndPrintsTheSameBytes) {
  const TemporaryFolder folder;
  scanned_rows(folder, "--exponents 1277 --k 3000");
  EXPECT_THAT(run_program(folder, words_of("scan --exponents 1277 --k 5000")).err,
              HasSubstr("search     2,000 k at"));

  scanned_rows(folder, "--range 2:2000 --k 500:900 --all-factors");
  for (const std::string question :
       {"--range 2:2000 --k 1000", "--range 2:2000 --k 10", "--range 2:2000 --bits 12:22 --all-factors"}) {
    EXPECT_TRUE(scanned_rows(folder, question) == scanned_rows(question + " --no-db")) << question;
  }
}

}  // namespace
}  // namespace mersenne
