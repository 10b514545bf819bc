// --sieve forms through the program.

#include <csignal>

#include "core/base/errors.h"
#include "core/ledger/ledger_reader.h"
#include "tests/apps/scan_runs.h"

namespace mersenne {
namespace {

// As progress counts it.
double k_done_of(const TemporaryFolder& folder) {
  double done = 0;
  try {
    LedgerReader(folder / "mersenne-scan.db", {}).read_each([&](const LedgerEntry& entry) {
      done += entry.begun.k_done(entry.exponent, {1, UInt256::max()});
      for (const KRange& range : entry.searched.ranges()) done += range.size().to_double();
    });
  } catch (const UsageError&) {
    return 0;  // it is not made yet
  }
  return done;
}

void expect_to_survive_kills(const std::string& question, const Words& devices, unsigned kills) {
  const TemporaryFolder folder;
  for (unsigned kill = 0; kill < kills; ++kill) {
    const double before = k_done_of(folder);
    Process scan(folder, program_with(words_of("scan --sieve forms " + question + " --device " +
                                               devices[kill % devices.size()])));
    ASSERT_TRUE(eventually([&] { return !scan.running() || k_done_of(folder) > before; }));
    scan.signal(SIGKILL);
    if (scan.wait().killed) continue;
    ASSERT_GT(kill, 0U) << "no kill landed in mid-work";
    break;  // this machine is too fast for more
  }
  EXPECT_EQ(scanned_rows(folder, "--sieve forms " + question), scanned_rows("--sieve classes " + question));
  EXPECT_THAT(run_program(folder, words_of("scan " + question)).err, testing::HasSubstr("nothing searched"));
}

TEST(FormsCommand, AKilledLevelEndsWithTheRowsOfClasses) {
  expect_to_survive_kills("--exponents 20011 --bits 47:48 --all-factors", {"cpu"}, 2);
}

TEST(FormsCommandFull, ALevelKilledTwentyTimesOnChangingDevicesEndsWithTheRowsOfClasses) {
  expect_to_survive_kills("--exponents 20011 --bits 47:52 --all-factors", {"cpu", "all"}, 20);
}

}  // namespace
}  // namespace mersenne
