// EvenPerfectBitScanner's command line, end to end.
#include <unistd.h>

#include <csignal>

#include "apps/legacy/flags.h"
#include "apps/legacy/legacy.h"
#include "apps/legacy/settings.h"
#include "core/scanner/cpu_devices.h"
#include "tests/apps/scan_runs.h"
#include "tests/core/search/check/faulty_engine.h"

namespace mersenne {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kLegacyHeader = "p,divisor,searchedMersenne,detailedCheck,passedAllTests\n";

// From its author's bug report.
const std::string kAuthorsLine =
    "--increment=add --filter-p=./sorted-primes.csv --use-orders=false --prime=31 --max-prime=140000000 "
    "--mersenne=bydivisor --divisor-cycles-device=cpu --mersenne-device=cpu --order-device=gpu "
    "--primes-device=gpu "
    "--divisor-cycles-batch=131072 --gpu-prime-batch=1024 --threads=10240 --gpu-prime-threads=20480 "
    "--write-batch-size=1 --bydivisor-deltas-device=gpu --bydivisor-montgomery-device=cpu --block-size=6";
const std::string kAuthorsFile =
    "even_perfect_bit_scan_inc-add_thr-10240_blk-1_mers-bydivisor_mersdev-cpu_ntt-reference_red-auto_"
    "primesdev-gpu_"
    "order-off_orderdev-gpu_gcd-off_gputh-20480_llslice-32_scanb-2097152_warm-5000000.csv";

std::string results_name_for(const std::string& line) {
  return legacy_settings_from(parse_legacy_flags(words_of(line)), {}).results_path;
}

class Legacy : public testing::Test {
 protected:
  // The rows of the results file, after a run that must succeed.
  std::string rows_after(const std::string& line) {
    last_ = run_program(folder_, words_of(line));
    EXPECT_EQ(last_.status, 0) << line << '\n' << last_;
    const std::string file = folder_.read(results_name_for(line));
    EXPECT_THAT(file, testing::StartsWith(kLegacyHeader));
    return file.substr(kLegacyHeader.size());
  }

  const TemporaryFolder folder_;
  RunResult last_;
};

TEST(LegacyFlags, NameTheResultsFile) {
  EXPECT_EQ(results_name_for(kAuthorsLine), kAuthorsFile);
  EXPECT_EQ(results_name_for(kAuthorsLine + " --results-dir= --results-prefix="), kAuthorsFile);
  EXPECT_EQ(
      results_name_for(
          "--threads=1 --THREADS=3 --Mersenne=Residue --block-size=6 --increment=bit --ntt=staged "
          "--mod-reduction=mont64 --accelerator=CPU --use-order --order-device=hybrid --gcd-filter "
          "--ll-slice=1 --gpu-scan-batch=2 --order-warmup-limit=4 --results-dir=Out --results-prefix=My"),
      "Out/My_even_perfect_bit_scan_inc-bit_thr-3_blk-6_mers-incremental_mersdev-gpu_ntt-staged_red-mont64_"
      "primesdev-cpu_order-on_orderdev-hybrid_gcd-on_gputh-1_llslice-1_scanb-2_warm-4.csv");
}

TEST(LegacyFlags, PickTheSearchDeviceInTheirOrder) {
  const auto device = [](const std::string& line) {
    return legacy_settings_from(parse_legacy_flags(words_of(line)), {}).search_device;
  };
  EXPECT_EQ(device("--prime=3"), Placement::Gpu);
  EXPECT_EQ(device("--mersenne-device=hybrid --bydivisor-montgomery-device=cpu"), Placement::Hybrid);
  EXPECT_EQ(device("--bydivisor-deltas-device=cpu"), Placement::Cpu);
  EXPECT_EQ(device("--mersenne=lucas --lucas=cpu --bydivisor-montgomery-device=gpu"), Placement::Cpu);
}

TEST_F(Legacy, NamesABadFlagAndLeavesNoFile) {
  const std::pair<const char*, const char*> cases[] = {
      {"--incremnt=add", "unknown flag --incremnt; did you mean --increment?"},
      {"--prime=31 --max-prim=50", "did you mean --max-prime?"},
      {"--prime 31", "--prime needs a value, as in --prime=P"},
      {"--prime=31 50", "unexpected argument '50'"},
      {"--test=true", "--test takes no value"},
      {"--mersenne=fast", "--mersenne: 'fast' is not"},
      {"--primes=tpu", "--primes: 'tpu' is not cpu, gpu or hybrid"},
      {"--gpu-ratio=half", "--gpu-ratio"},
      {"--threads=-1", "--threads"},
      {"--max-prime=100", "--max-prime=100 is below"},
      {"--min-k=10 --max-k=5", "--max-k is 5"},
      {"--max-k=2^250", "2^256"},
      {"--zero-hard=1.5", "--zero-hard"},
      {"--zero-conj=0.5", "--zero-conj"},
      {"--rle-blacklist=missing.txt", "missing.txt"},
      {"--filter-p=missing.csv", "missing.csv"},
  };
  for (const auto& [line, named] : cases) {
    expect_refused(folder_, line, named);
    ASSERT_THAT(folder_.names(), testing::IsEmpty()) << line;
  }
  for (const char* help : {"/?", "-?"}) EXPECT_THAT(run_program({help}).out, HasSubstr("--filter-p=FILE"));
}

TEST_F(Legacy, TheFourSearchModesAgree) {
  for (const std::string mode : {"bydivisor", "residue", "incremental", "pow2mod"}) {
    EXPECT_EQ(rows_after(std::string("--prime=28 --max-prime=43 --max-k=100 --no-db --results-prefix=")
                             .append(mode)
                             .append(" --mersenne=")
                             .append(mode)),
              "29,233,True,True,False\n31,0,True,False,True\n37,223,True,True,False\n41,0,True,False,"
              "True\n43,431,True,True,False\n");
  }
  // The digest comes from PARI/GP's znorder.
  EXPECT_EQ(sha256_of(folder_.read("divisor_cycles.bin")),
            "a75a5372edb28d398ef27ab0a0525572dbc0f6106ca1567ae287a767901303b9");
}

TEST_F(Legacy, DivisorModeTakesTheTableAndThenSmallK) {
  // 8191 is in the table as M_13 itself, and 2047 as a composite. The factor of M_59 has k = 1525; that of
  // M_67 is past the table; those of the last two have k = 11 and k = 5.
  folder_.write("p.txt", "11\n13\n59\n67\n138000133\n138001471\n");
  EXPECT_EQ(
      rows_after("--mersenne=divisor --filter-p=p.txt --divisor-cycles=my.bin --divisor-cycles-limit=10"),
      "11,23,True,True,False\n13,0,True,True,True\n59,179951,True,True,False\n67,0,True,False,True\n"
      "138000133,0,True,False,True\n138001471,1380014711,True,True,False\n");
  EXPECT_TRUE(folder_.has("my.bin"));
  EXPECT_THAT(last_.err, HasSubstr("up to 4,000,000 found"));
}

TEST_F(Legacy, LucasModeDecidesTheSurvivors) {
  folder_.write("p.txt", "15\n37\n61\n67\n37\n521\n");
  EXPECT_EQ(rows_after("--mersenne=lucas --filter-p=p.txt --max-k=100 --results-dir=new/folder"),
            "15,0,False,False,False\n37,223,True,True,False\n61,0,True,True,True\n67,0,True,True,False\n521,"
            "0,True,True,True\n");
}

TEST_F(Legacy, TakesTheBitIncrementAndARangeOfK) {
  EXPECT_EQ(
      rows_after(
          "--increment=bit --prime=283 --max-prime=1147 --min-k=6 --residue-max-k=20 --use-orders=true"),
      "283,9623,True,True,False\n571,0,True,False,True\n1147,0,False,False,False\n");
  EXPECT_THAT(last_.err, HasSubstr("1 hit confirmed"));
}

TEST_F(Legacy, ASkippedExponentGetsNoRowAndNoRecord) {
  const std::string runs = folder_.write("runs.txt", "1-1-4\n");
  EXPECT_EQ(
      rows_after("--prime=37 --max-prime=47 --max-k=10 --zero-hard=0.4 --quiet --rle-blacklist=" + runs),
      "43,431,True,True,False\n");
  EXPECT_THAT(last_.err, HasSubstr("no mathematical basis"));
  EXPECT_EQ(run_program(folder_, {"export"}).out, kScanHeader + "43,factored,431,1,5\n");
}

TEST_F(Legacy, ContinuesTheOriginalsFileWithoutTrustingIt) {
  const std::string line = "--prime=37 --max-prime=47 --max-k=10 --results-prefix=it's";
  const std::string old =
      "\xEF\xBB\xBFp,searchedMersenne,detailedCheck,passedAllTests\r\n43,True,True,True\r\n37,True,True,"
      "False\r\n";
  folder_.write(results_name_for(line), old);
  const RunResult result = run_program(folder_, words_of(line));
  EXPECT_EQ(folder_.read(results_name_for(line)), old + "41,True,False,True\r\n47,True,False,True\r\n");
  EXPECT_EQ(run_program(folder_, {"export"}).out, kScanHeader + "41,no-factor,,1,10\n47,no-factor,,1,10\n");

  ASSERT_THAT(result.err, HasSubstr("searched unsoundly"));
  const std::string advice = lines_of(result.err.substr(result.err.find("mersenne-scan scan "))).front();
  EXPECT_THAT(run_shell(folder_, advice).out, HasSubstr("43,factored,431,1,5\n")) << advice;
}

TEST_F(Legacy, WarnsOfAFalseDivisorInTheFileThatItContinues) {
  const std::string line = "--filter-p=two.csv --column=2 --max-k=10";
  folder_.write("two.csv", "1,13\n2,37\n");
  folder_.write(results_name_for(line), kLegacyHeader + "13,8191,True,True,False\n");
  EXPECT_EQ(rows_after(line), "13,8191,True,True,False\n37,223,True,True,False\n");
  EXPECT_THAT(last_.err, HasSubstr("1 divisor that GMP does not confirm"));
}

TEST_F(Legacy, ATestThatSkipsEveryExponentDoesNotPass) {
  expect_refused(folder_, "--test --threads=1 --prime=37 --zero-hard=0", "no exponent to run");
}

TEST_F(Legacy, ContinuesItsOwnFileWithNoWarning) {
  rows_after("--prime=59 --max-prime=61 --max-k=10");
  EXPECT_EQ(rows_after("--prime=59 --max-prime=67 --max-k=10"),
            "59,0,True,False,True\n61,0,True,False,True\n67,0,True,False,True\n");
  EXPECT_THAT(last_.err, Not(HasSubstr("unsoundly")));
}

TEST_F(Legacy, RoutesEachStageToItsOwnDevice) {
  if (run_program(words_of("scan --range 24:28 --no-db --device opencl:0")).status == 2)
    GTEST_SKIP() << "no OpenCL device";
  const std::string line =
      "--prime=37 --device=opencl:0 --max-prime=37 --max-k=10 --use-order --no-db "
      "--divisor-cycles-device=cpu";
  EXPECT_EQ(rows_after(line + " --primes-device=cpu --mersenne-device=gpu --order-device=gpu"),
            "37,223,True,True,False\n");
  for (const char* said :
       {"divisor_cycles.bin on cpu", "tested on cpu", "\n    opencl:0 ", "confirmed on opencl:0"}) {
    EXPECT_THAT(last_.err, HasSubstr(said));
  }
  EXPECT_EQ(rows_after(line + " --primes-device=gpu --mersenne-device=cpu --order-device=cpu "
                              "--divisor-cycles-device=gpu --divisor-cycles=gpu.bin"),
            "37,223,True,True,False\n");
  for (const char* said : {"gpu.bin on opencl:0", "tested on opencl:0", "\n    cpu ", "confirmed on cpu"}) {
    EXPECT_THAT(last_.err, HasSubstr(said));
  }
  EXPECT_TRUE(folder_.read("gpu.bin") == folder_.read("divisor_cycles.bin"));
}

TEST_F(Legacy, TestModePassesAgainAndDoublesNoRow) {
  for (int run = 0; run < 2; ++run) {
    EXPECT_EQ(rows_after(kAuthorsLine + " --test --threads=1"),
              "31,0,True,True,True\n37,223,True,True,False\n41,13367,True,True,False\n");
    EXPECT_THAT(last_.out, testing::MatchesRegex("Test elapsed time: [0-9.]+ s\nPASS\n"));
    for (const char* said : {"sorted-primes.csv is missing", "k from 1 to 5000000", "--gpu-prime-batch"})
      EXPECT_THAT(last_.err, HasSubstr(said));
    EXPECT_THAT(last_.err, Not(HasSubstr("nothing searched")));
  }
}

[[noreturn]] void test_on_a_faulty_engine(const std::filesystem::path& folder) {
  std::filesystem::current_path(folder);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // a death test reads only standard error
  const LegacySettings settings =
      legacy_settings_from(parse_legacy_flags(words_of("--test --threads=4 --max-k=1000")), {});
  DeviceChoice devices = cpu_alone();
  devices.cpu.search = std::make_shared<FaultyEngine>(EngineFault::SegmentNeverRun, true);
  const int status = [&] {
    Scanner scanner({devices}, {});
    ResultsFile results(settings.results_path, {});
    return run_printed_test(scanner, settings, *legacy_exponents(settings, {}), results);
  }();
  const bool nothing_written = read_test_file(settings.results_path) == kLegacyHeader;
  std::filesystem::remove_all(folder);  // this process runs no destructor
  _exit(nothing_written ? status : 99);
}

TEST_F(Legacy, TestModeFailsWithNoSoundEngine) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(test_on_a_faulty_engine(folder_.path()), testing::ExitedWithCode(1), "\nFAIL\n$");
}

// Stops the line at three growing lengths of its file, and holds the rows against those of `scan`.
void expect_to_resume(const TemporaryFolder& folder, const std::string& line, const std::string& depth) {
  const std::string name = results_name_for(line);
  std::string rows = kLegacyHeader;
  for (const int signal : {SIGINT, SIGKILL, SIGINT}) {
    Process run(folder, program_with(words_of(line)));
    const size_t before = folder.has(name) ? folder.read(name).size() : rows.size();
    ASSERT_TRUE(eventually([&] {
      return folder.has(name) && std::filesystem::file_size(folder / name) > before + 100;
    })) << run.err();
    run.signal(signal);
    EXPECT_EQ(run.wait().status, 128 + signal);
    EXPECT_THAT(run.err(), Not(HasSubstr("does not vouch")));  // the ledger has all that the file has
    const std::string now = folder.read(name);
    EXPECT_TRUE(now.starts_with(rows));
    rows = now.substr(0, now.rfind('\n') + 1);
  }
  const std::string last = split_at(',', lines_of(rows).back()).front();
  EXPECT_TRUE(rows == run_program(folder, words_of("scan --format legacy --range 31:" + last + depth)).out);
}

TEST_F(Legacy, AnEndlessRunResumesWithNoRowLostOrDoubled) {
  expect_to_resume(folder_, "--prime=31 --max-k=1000 --threads=1 --mersenne-device=cpu --primes-device=cpu",
                   " --k 1000 --no-db");
}

using LegacyFull = Legacy;

TEST_F(LegacyFull, TheAuthorsLineResumesOnAllPrimesTo140Million) {
  ASSERT_EQ(run_shell(folder_,
                      "mersenne-scan scan --range 2:140M --bits 0 --no-db | cut -d, -f1 > sorted-primes.csv")
                .status,
            0);
  expect_to_resume(folder_, kAuthorsLine, "");
}

TEST_F(LegacyFull, TheAuthorsLinePasses) {
  const std::vector<std::string> rows = lines_of(rows_after(kAuthorsLine + " --test"));
  EXPECT_THAT(last_.out, testing::EndsWith("\nPASS\n"));
  EXPECT_EQ(rows.size(), 30720U);
  std::string factored;
  for (const std::string& row : rows) {
    const Words fields = split_at(',', row);
    if (fields[1] != "0") factored += fields[0] + ',' + fields[1] + '\n';
  }
  EXPECT_EQ(lines_of(factored).size(), 16870U);
  EXPECT_EQ(sha256_of(factored), "ee40ece6946479dd2e324ffa07fc56383cef591184ef6e5c74338384be69f72b");
}

}  // namespace
}  // namespace mersenne
