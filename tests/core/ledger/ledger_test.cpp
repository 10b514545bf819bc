// What goes into a ledger comes out of it.
#include <algorithm>
#include <bitset>
#include <random>
#include <thread>
#include <utility>

#include "core/ledger/standing.h"
#include "tests/core/ledger/ledger_fixture.h"
#include "tests/support/program.h"

namespace mersenne {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using LedgerTest = LedgerFixture;

const UInt256 kFactorKOf137 = *UInt256::from_decimal("19850518918248920767");
const Verdict kComposite67{67, TestMethod::LucasLehmer, TestStatus::Composite, 65, 1111};
const Verdict kOtherComposite67{67, TestMethod::LucasLehmer, TestStatus::Composite, 65, 2222};
const Verdict kPrime127{127, TestMethod::LucasLehmer, TestStatus::Prime, 125, 0};

TEST(KRangeSet, AgreesWithASetOfBitsAtEveryMagnitude) {
  std::mt19937 random(1);
  for (const UInt256& base : {UInt256{}, UInt256::power_of_two(64) - 30, UInt256::max() - 63}) {
    for (int round = 0; round < 100; ++round) {
      KRangeSet set;
      std::bitset<65> model;
      for (unsigned changes = random() % 16; changes > 0; --changes) {
        const unsigned first = random() % 64;
        const unsigned last = std::min<unsigned>(63, first + random() % 9);
        const bool adding = random() % 4 != 0;
        adding ? set.add({base + first, base + last}) : set.remove({base + first, base + last});
        for (unsigned k = first; k <= last; ++k) model.set(k, adding);
      }
      ASSERT_EQ(set.ranges().size(), (model & ~(model << 1)).count());
      const unsigned low = random() % 64;
      const unsigned high = low + random() % (64 - low);
      const std::vector<KRange> gaps = set.gaps_in({base + low, base + high});
      ASSERT_EQ(set.covers({base + low, base + high}), gaps.empty());
      for (unsigned k = 0; k < 64; ++k) {
        const auto holds_k = [&](const KRange& gap) { return gap.contains(base + k); };
        ASSERT_EQ(set.find(base + k) != nullptr, model[k]);
        ASSERT_EQ(std::count_if(gaps.begin(), gaps.end(), holds_k), low <= k && k <= high && !model[k]);
      }
    }
  }
}

TEST_F(LedgerTest, JoinsSlicesThatArriveOutOfOrderAndAcrossRuns) {
  {
    Ledger ledger(path_, notices_.context());
    record(ledger, 67, {201, 300});
    record(ledger, 67, {1, 100});
    record(ledger, 71, {5, 4});
    EXPECT_EQ(text_of(ledger.look_up(67)), "67 [1,100] [201,300]");
  }
  Ledger ledger(path_, notices_.context());
  record(ledger, 67, {101, 200});
  ledger.commit();
  EXPECT_THAT(contents_of(path_), ElementsAre("67 [1,300]"));
  EXPECT_TRUE(ledger.look_up(71).empty());
  EXPECT_EQ(notices_.text(), "");
}

TEST_F(LedgerTest, KeepsEveryKExactly) {
  LedgerEntry expected{.exponent = 3};
  {
    Ledger ledger(path_, notices_.context());
    for (unsigned bits = 3; bits < 253; ++bits) {
      const KRange range{UInt256::power_of_two(bits) - 1, UInt256::power_of_two(bits) + 1};
      record(ledger, 3, range);
      expected.searched.add(range);
    }
    record(ledger, 137, {kFactorKOf137 - 767, kFactorKOf137}, {kFactorKOf137});
    record(ledger, kExponentLimit - 25, {1, UInt256::power_of_two(190)});
    EXPECT_THROW(record(ledger, 5, {0, 1}), Fault);
  }
  EXPECT_THAT(
      contents_of(path_),
      ElementsAre(text_of(expected), "137 [19850518918248920000,19850518918248920767] k=19850518918248920767",
                  "9223372036854775783 [1," + UInt256::power_of_two(190).to_string() + "]"));
}

TEST_F(LedgerTest, ThreadsWithUnsortedBatchesAndASmallCacheLoseNothing) {
  constexpr u64 kThreads = 4;
  std::mt19937_64 random(2);
  std::vector<u64> exponents;
  for (u64 i = 0; i < 1500; ++i)
    exponents.insert(exponents.end(), {2 + 7 * i, 100000 + random() % (u64{1} << 62)});
  {
    Ledger ledger(path_, notices_.context(), 200'000);
    std::vector<std::jthread> threads;
    for (u64 slice = 0; slice < kThreads; ++slice) {
      std::shuffle(exponents.begin(), exponents.end(), random);
      threads.emplace_back([&ledger, slice, exponents] {
        std::vector<SearchedRange> batch;
        for (const u64 exponent : exponents) {
          batch.push_back({exponent, {slice * exponent + 1, (slice + 1) * exponent}});
          if (batch.size() == 100) ledger.record(std::exchange(batch, {}), {});
        }
      });
    }
  }
  exponents.push_back(exponents.front());
  const std::vector<LedgerEntry> entries = Ledger(path_, notices_.context(), 200'000).look_up(exponents);
  for (std::size_t i = 0; i < exponents.size(); ++i) {
    ASSERT_EQ(text_of(entries[i]),
              std::to_string(exponents[i]) + " [1," + std::to_string(kThreads * exponents[i]) + "]");
  }
  EXPECT_EQ(contents_of(path_).size(), 3000);
}

TEST_F(LedgerTest, SavesWithNoFurtherCall) {
  Ledger ledger(path_, notices_.context());
  record(ledger, 11, {1, 2}, {1});
  EXPECT_TRUE(eventually([&] { return contents_of(path_) == std::vector<std::string>{"11 [1,2] k=1"}; }));
}

TEST_F(LedgerTest, ReaderSelectsByExponent) {
  Ledger ledger(path_, notices_.context());
  for (const u64 exponent : {2039, 2053, 2063, 4099, 8191}) record(ledger, exponent, {2, 2});
  ledger.commit();
  EXPECT_THAT(contents_of(path_, 2054, 4099), ElementsAre("2063 [2,2]", "4099 [2,2]"));
  EXPECT_THAT(contents_of(path_, 9000, 10000), ElementsAre());
}

TEST_F(LedgerTest, FalseFactorVoidsItsExponentAlone) {
  {
    Ledger ledger(path_, notices_.context());
    record(ledger, 11, {1, 100}, {1, 4, 93});  // M_11 itself
    record(ledger, 23, {1, 1}, {1});
    record(ledger, 67, {1, 5}, {5});
    record(ledger, 100043, {1, 1}, {9604177});  // 200087 x 9604129
  }
  EXPECT_THAT(contents_of(path_), ElementsAre("23 [1,1] k=1"));
  EXPECT_THAT(notices_.text(), HasSubstr("work.db: exponent 67 lists a false factor, at k = 5"));
  Ledger ledger(path_, notices_.context());
  for (const u64 exponent : {11, 67, 100043}) EXPECT_TRUE(ledger.look_up(exponent).empty());
  record(ledger, 67, {1, 2});
  EXPECT_EQ(text_of(ledger.look_up(67)), "67 [1,2]");
}

TEST_F(LedgerTest, TellsOfAFactorThatAnEarlierSearchMissed) {
  Ledger ledger(path_, notices_.context());
  record(ledger, 43, {1, 10});
  record(ledger, 43, {5, 5}, {5});
  EXPECT_THAT(notices_.text(), HasSubstr("exponent 43 missed its factor 431"));
  EXPECT_EQ(text_of(ledger.look_up(43)), "43 [1,10] k=5");
}

TEST_F(LedgerTest, KeepsFinishedVerdictsByMethod) {
  {
    Ledger ledger(path_, notices_.context());
    ledger.record_verdict(kPrime127);
    ledger.record_verdict({127, TestMethod::Prp, TestStatus::ProbablePrime, 127, 1});
    ledger.record_verdict({2, TestMethod::LucasLehmer, TestStatus::Prime});
    ledger.record_verdict({89, TestMethod::Prp, TestStatus::Partial, 10, 5});
    ledger.record_verdict({15, TestMethod::Prp, TestStatus::CompositeExponent});
  }
  EXPECT_THAT(contents_of(path_),
              ElementsAre("2 ll:prime:0:", "127 ll:prime:125:0 prp:probable-prime:127:1"));
  Ledger ledger(path_, notices_.context());
  EXPECT_TRUE(same_outcome(*ledger.look_up(127).verdict(TestMethod::LucasLehmer), kPrime127));
  EXPECT_FALSE(ledger.look_up(2).verdict(TestMethod::Prp));
}

TEST_F(LedgerTest, ADisputedVerdictCountsOnlyOnceRepeated) {
  Ledger ledger(path_, notices_.context());
  ledger.record_verdict(kComposite67);
  ledger.record_verdict(kOtherComposite67);
  EXPECT_THAT(notices_.text(), HasSubstr("exponent 67 contradict"));
  EXPECT_FALSE(ledger.look_up(67).verdict(TestMethod::LucasLehmer));
  ledger.record_verdict(kOtherComposite67);
  EXPECT_EQ(ledger.look_up(67).verdict(TestMethod::LucasLehmer)->res64, 2222);

  record(ledger, 11, {1, 1}, {1});
  ledger.record_verdict({11, TestMethod::LucasLehmer, TestStatus::Prime, 9, 0});
  EXPECT_EQ(standing_of(ledger.look_up(11)).status, Status::Factored);
  EXPECT_FALSE(ledger.look_up(11).verdict(TestMethod::LucasLehmer));
}

TEST(LedgerEntry, IsPrimeOnceSearchedFromOneToTheRoot) {
  const auto proves = [](u64 exponent, const KRange& range) {
    LedgerEntry entry{.exponent = exponent};
    entry.searched.add(range);
    return standing_of(entry).status == Status::Prime;
  };
  EXPECT_TRUE(proves(31, {1, 747}));  // 2 * 747 * 31 + 1 <= 46340
  EXPECT_FALSE(proves(31, {1, 746}));
  EXPECT_FALSE(proves(31, {2, 1000}));
  EXPECT_TRUE(proves(2, {1, 1}));
  EXPECT_FALSE(proves(521, {1, UInt256::power_of_two(240)}));
}

TEST_F(LedgerTest, AbsorbsAlikeInAnyOrderAndAnyNumberOfTimes) {
  std::vector<LedgerEntry> parts{{.exponent = 43}, {.exponent = 43}, {.exponent = 67}, {.exponent = 67}};
  parts[0].searched.add({1, 5});
  parts[0].add_factor(5);
  parts[1].searched.add({6, 200});
  parts[1].add_factor(113);
  parts[2].add_verdict(kComposite67);
  parts[3].add_verdict(kOtherComposite67);
  std::vector<std::size_t> order{0, 1, 2, 3};
  do {
    std::filesystem::remove(path_);
    Ledger ledger(path_, notices_.context());
    for (const std::size_t i : order) EXPECT_EQ(ledger.absorb({&parts[i], 1}).changed, 1);
    EXPECT_EQ(ledger.absorb(parts).changed, 0);
    EXPECT_EQ(text_of(ledger.look_up(43)), "43 [1,200] k=5 k=113");
    EXPECT_EQ(text_of(ledger.look_up(67)), "67 ll:composite:65:1111 ll:composite:65:2222");
  } while (std::next_permutation(order.begin(), order.end()));
}

TEST_F(LedgerTest, AbsorbingShowsAMissedFactorFromEitherSide) {
  Ledger ledger(path_, notices_.context());
  record(ledger, 11, {1, 1}, {1});
  record(ledger, 43, {1, 10});
  std::vector<LedgerEntry> others{{.exponent = 11}, {.exponent = 43}};
  others[0].searched.add({1, 2});
  others[1].add_factor(5);
  EXPECT_EQ(ledger.absorb(others).contradictions, 2);
}

// Ledgers in the field look like this file. It must never be made again.
TEST_F(LedgerTest, ReadsAndContinuesAVersion1Ledger) {
  write_test_file(path_, read_test_file(source_path("tests/core/ledger/version-1.db")));
  EXPECT_THAT(contents_of(path_),
              ElementsAre("2 ll:prime:0:", "11 [1,100] k=1 k=4",
                          "67 [1,100] [201,300] ll:composite:65:7457157164946404034",
                          "127 ll:prime:125:0 prp:probable-prime:127:1",
                          "137 [19850518918248920000,19850518918248921000] k=19850518918248920767",
                          "138000133 [1,11] k=11", "9223372036854775783 [1,1000]"));
  Ledger ledger(path_, notices_.context());
  record(ledger, 67, {101, 200});
  ledger.commit();
  EXPECT_THAT(contents_of(path_, 67, 67), ElementsAre("67 [1,300] ll:composite:65:7457157164946404034"));
  EXPECT_EQ(notices_.text(), "");
}

}  // namespace
}  // namespace mersenne
