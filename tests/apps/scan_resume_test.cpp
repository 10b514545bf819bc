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
    LedgerReader(folder / "mersenne-scan.db",
                 {.log = Log([](std::string_view problem) { ADD_FAILURE() << problem; })})
        .read(add);
  } catch (const UsageError&) {
    return 0;  // it is not made yet
  }
  return total;
}

class KilledScan {
 public:
  KilledScan(std::string exponents, u64 depth) : exponents_(std::move(exponents)), depth_(depth) {}

  // Only kills that land in mid-work count: after the ledger has grown, and before the output is there.
  void expect_to_survive(unsigned kills) {
    for (unsigned done = 0; done < kills && !testing::Test::HasFailure();) {
      if (kill_after_it_advances(done % 2 == 1)) {
        ++done;
      } else {
        depth_ *= 2;  // the machine is too fast for this question
      }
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

  // With `in_a_save` it aims at the next save, whose journal shows for a few milliseconds.
  bool kill_after_it_advances(bool in_a_save) {
    const double before = k_in_ledger(folder_);
    std::filesystem::remove(folder_ / "results.csv");
    Process scan(folder_, program_with(command()));
    EXPECT_TRUE(eventually([&] { return !scan.running() || k_in_ledger(folder_) > before; }));
    while (in_a_save && scan.running() && !folder_.has("mersenne-scan.db-journal")) std::this_thread::yield();
    scan.signal(SIGKILL);
    const RunResult result = scan.wait();
    if (result.killed) {
      EXPECT_GT(k_in_ledger(folder_), before);
    } else {
      EXPECT_EQ(result.status, 0) << result;
    }
    return result.killed && !folder_.has("results.csv");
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
  ASSERT_TRUE(eventually([&] { return scan.err().find("k/s") != std::string::npos; }));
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
              HasSubstr("search     2,000 values of k at"));

  scanned_rows(folder, "--range 2:2000 --k 500:900 --all-factors");
  for (const std::string question :
       {"--range 2:2000 --k 1000", "--range 2:2000 --k 10", "--range 2:2000 --bits 12:22 --all-factors"}) {
    EXPECT_TRUE(scanned_rows(folder, question) == scanned_rows(question + " --no-db")) << question;
  }
}

}  // namespace
}  // namespace mersenne
