// Broken engines in the real pipeline, with a real ledger: the answer is right or there is none.
#include <gmock/gmock.h>

#include <regex>

#include "core/ledger/ledger.h"
#include "core/search/cpu/cpu_engine.h"
#include "core/search/pipeline/scan.h"
#include "core/squaring/gmp_squarer.h"
#include "core/tools/selftest/selftest.h"
#include "core/tools/verify/verify.h"
#include "tests/core/search/check/faulty_engine.h"
#include "tests/support/files.h"
#include "tests/support/notice_capture.h"

namespace mersenne {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

struct Search {
  u64 first_exponent;
  u64 last_exponent;
  u64 first_k;
  u64 last_k;
};
constexpr Search kWide{138'000'000, 138'004'000, 1, 2000};
constexpr Search kDeep{66'362'159, 66'362'159, 936'000'000, 936'400'000};  // holds 124246422648815633

struct FaultCase {
  const char* name;
  EngineFault fault;
  const char* message;  // a regular expression
};
constexpr FaultCase kFaultCases[] = {
    {"FlippedResidueBits", EngineFault::FlippedResidueBits, "wrong residue"},
    {"SegmentNeverRun", EngineFault::SegmentNeverRun, "segments cover"},
    {"SieveStrikesTooMuch", EngineFault::SieveStrikesTooMuch, "sieve left|survived the sieve|having tested"},
    {"InventedHits", EngineFault::InventedHits, "false hit|twice"},
    {"DeviceError", EngineFault::DeviceError, "illegal memory access"},
    {"SmallHitQueue", EngineFault::SmallHitQueue, "overflowed"},
};

std::vector<Row> answer(const Search& search, const SearchEngines& engines, Ledger* ledger = nullptr,
                        const Log& log = {}) {
  struct Collector : RowSink {
    void write(std::span<const Row> more) override { rows.insert(rows.end(), more.begin(), more.end()); }
    std::vector<Row> rows;
  } collector;
  run_scan(*exponents_from_range(search.first_exponent, search.last_exponent),
           Depth::of_k(search.first_k, search.last_k), collector, {.all_factors = true},
           {.engines = engines, .ledger = ledger, .context = {.log = log}});
  return collector.rows;
}

// The second parameter: whether the engine breaks only after its known answers.
class FaultyScan : public testing::TestWithParam<std::tuple<FaultCase, bool>> {
 protected:
  // Searches all that the ledger claims again, with GMP.
  std::vector<std::string> wrong_claims() const {
    std::vector<std::string> problems;
    verify_file({.path = path_.string()}, {},
                [&](const std::string& problem) { problems.push_back(problem); });
    return problems;
  }

  const FaultCase& case_ = std::get<0>(GetParam());
  const bool late_ = std::get<1>(GetParam());
  const std::shared_ptr<SearchEngine> cpu_ = make_cpu_engine(2);
  const TemporaryFolder folder_;
  const std::filesystem::path path_ = folder_ / "ledger.db";
};

TEST_P(FaultyScan, EndsInTheRightAnswerAndAMessage) {
  for (const Search& search : {kWide, kDeep}) {
    const std::vector<Row> right = answer(search, {.chosen = {cpu_}});
    ASSERT_TRUE(std::ranges::any_of(right, [](const Row& row) { return row.status == Status::Factored; }));
    const auto faulty = std::make_shared<FaultyEngine>(case_.fault, late_);
    const NoticeCapture notices;
    Ledger ledger(path_, {});
    EXPECT_EQ(answer(search, {.chosen = {faulty}, .fallback = cpu_}, &ledger, notices.log()), right);
    EXPECT_GT(faulty->spoiled_units(), 0U);
    EXPECT_THAT(notices.text(), HasSubstr("faulty"));
    EXPECT_TRUE(std::regex_search(notices.text(), std::regex(case_.message))) << notices.text();
  }
  EXPECT_THAT(wrong_claims(), IsEmpty());
}

TEST_P(FaultyScan, WithNoSoundEngineLeavesNothingWrongInTheLedger) {
  for (const Search& search : {kWide, kDeep}) {
    const std::vector<Row> right = answer(search, {.chosen = {cpu_}});
    const SearchEngines faulty_alone{.chosen = {std::make_shared<FaultyEngine>(case_.fault, late_)}};
    const NoticeCapture notices;
    {
      Ledger ledger(path_, {});
      if (case_.fault == EngineFault::SmallHitQueue) {  // it is sound on small enough units
        EXPECT_EQ(answer(search, faulty_alone, &ledger, notices.log()), right);
      } else {
        EXPECT_THROW(answer(search, faulty_alone, &ledger, notices.log()), Fault);
        EXPECT_THAT(notices.text(), HasSubstr("retired"));
      }
    }
    EXPECT_THAT(wrong_claims(), IsEmpty());
    Ledger ledger(path_, {});
    EXPECT_EQ(answer(search, {.chosen = {cpu_}}, &ledger), right);
  }
}

INSTANTIATE_TEST_SUITE_P(, FaultyScan, testing::Combine(testing::ValuesIn(kFaultCases), testing::Bool()),
                         [](const auto& test) {
                           return std::string(std::get<0>(test.param).name) +
                                  (std::get<1>(test.param) ? "Later" : "FromTheStart");
                         });

std::string self_test_lines(const SelfChecks& checks, unsigned expected_failures) {
  std::string lines;
  const unsigned failures =
      run_self_checks(checks, {}, [&](const std::string& line) { lines += line + "\n"; });
  EXPECT_EQ(failures, expected_failures) << lines;
  return lines;
}

TEST(FaultySelfTest, FailsABrokenSearchEngine) {
  for (const FaultCase& fault_case : kFaultCases) {
    const auto engine = std::make_shared<FaultyEngine>(fault_case.fault, /*late=*/false);
    EXPECT_THAT(self_test_lines(search_checks(engine, Thoroughness::Quick), 1), HasSubstr("FAILED faulty"));
  }
}

TEST(FaultySelfTest, FailsBrokenNumberKernels) {
  struct BrokenNumbers : NumberEngine {
    std::string name() const override { return "faulty"; }
    std::vector<u8> test_primality(std::span<const u64> numbers) override {
      std::vector<u8> answers = sound->test_primality(numbers);
      answers[std::ranges::find(numbers, 2047) - numbers.begin()] = 1;
      return answers;
    }
    std::vector<u64> find_orders(std::span<const u64> numbers) override {
      std::vector<u64> orders = sound->find_orders(numbers);
      orders.back() *= 2;
      return orders;
    }
    std::vector<DivisorCycle> find_cycles(u64 first, u64 last) override {
      std::vector<DivisorCycle> cycles = sound->find_cycles(first, last);
      std::erase(cycles, DivisorCycle{431, 43});
      return cycles;
    }
    std::unique_ptr<NumberEngine> sound = make_cpu_number_engine();
  };
  const std::string lines = self_test_lines(
      number_checks(std::make_shared<BrokenNumbers>(), make_cpu_engine(2), Thoroughness::Quick), 3);
  EXPECT_THAT(lines, HasSubstr("it calls 2047 prime"));
  EXPECT_THAT(lines, HasSubstr("only the scan gave 431 as a factor of M43"));
}

TEST(FaultySelfTest, FailsBrokenSquaring) {
  struct WrongModulus : GmpSquaringDevice {
    std::unique_ptr<Squarer> make_squarer(const SquarerRequest& request) override {
      return GmpSquaringDevice::make_squarer({request.exponent + 2, request.registers});
    }
  };
  EXPECT_THAT(self_test_lines(squaring_checks(std::make_shared<WrongModulus>(), Thoroughness::Quick), 1),
              HasSubstr("a wrong product"));
}

}  // namespace
}  // namespace mersenne
