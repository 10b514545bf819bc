// Half-done work of the search through forms: its sets, and how it is stored.

#include <gmock/gmock.h>

#include <random>

#include "tests/core/ledger/ledger_fixture.h"

namespace mersenne {
namespace {

TEST(FormProgress, AgreesWithATableOfEveryKAndNumber) {
  constexpr u64 kExponent = 13;
  constexpr unsigned kQuarter = 16;  // the bit after the numbers'
  std::mt19937 random(1);
  const auto some_of = [&](unsigned first, unsigned last) {
    const unsigned from = random() % 3 == 0 ? first : first + random() % (last - first + 1);
    return KRange{from, random() % 3 == 0 ? last : from + random() % (last - from + 1)};
  };
  for (int round = 0; round < 300; ++round) {
    FormProgress progress;
    KRangeSet searched;
    std::array<u32, 21> done{};
    for (int step = 0; step < 12; ++step) {
      FormPart part{some_of(1, 20), some_of(0, 15)};
      part.last_quarter = some_of(part.range.first.low64(), part.range.last.low64());
      const bool adding = random() % 5 != 0;
      adding ? progress.add(part) : progress.withdraw(kExponent, part, searched);
      progress.settle(kExponent, searched);
      for (unsigned k = 1; k <= 20; ++k) {
        u32 bits = part.last_quarter.contains(k) ? 1U << kQuarter : 0;
        for (unsigned number = 0; number < kQuarter; ++number)
          bits |= part.range.contains(k) && part.numbers.contains(number) ? 1U << number : 0;
        done[k] = adding ? done[k] | bits : done[k] & ~bits;
        const bool complete = done[k] == (2U << kQuarter) - 1;
        ASSERT_EQ(searched.find(k) != nullptr, complete);
        u32 held = progress.last_quarter.find(k) != nullptr ? 1U << kQuarter : 0;
        const FormProgress::Strip* strip = progress.strip_at(k);
        for (unsigned number = 0; strip != nullptr && number < kQuarter; ++number)
          held |= strip->numbers.find(number) != nullptr ? 1U << number : 0;
        ASSERT_EQ(held, complete ? 0 : done[k]);
      }
    }
  }
}

class HalfDoneLedger : public LedgerFixture {
 protected:
  static constexpr u64 kDeepExponent = 138'000'001;
  static constexpr KRange kBand{u64{1} << 48, u64{1} << 49};
  static constexpr FormPart kFirstHalf{kBand, {0, 69'999'999}, {kBand.first, u64{3} << 47}};
  static constexpr FormPart kSecondHalf{kBand, {70'000'000, kDeepExponent + 2}, {u64{3} << 47, kBand.last}};
  const std::string whole_band_ = "138000001 [281474976710656,562949953421312]";

  static void record_part(Ledger& ledger, const FormPart& part) {
    ledger.record({}, {}, std::vector<SearchedPart>{{kDeepExponent, part}});
  }
};

TEST_F(HalfDoneLedger, TwoHalvesMergeIntoASearchedRange) {
  Ledger first(path_, {});
  Ledger second(folder_ / "other.db", {});
  record_part(first, kFirstHalf);
  record_part(second, kSecondHalf);
  EXPECT_EQ(text_of(first.look_up(kDeepExponent)), "138000001");
  EXPECT_EQ(first.absorb(std::vector{second.look_up(kDeepExponent)}).changed, 1U);
  EXPECT_EQ(text_of(first.look_up(kDeepExponent)), whole_band_);
  EXPECT_TRUE(first.look_up(kDeepExponent).begun.empty());
}

TEST_F(HalfDoneLedger, RecordsOfUnknownKindsOutliveEditsAndMerges) {
  const std::vector<std::string> records{"\x04\x02hi",
                                         "\x7F\x03"
                                         "abc"};
  {
    Ledger ledger(path_, {});
    for (const std::string& bytes : records)
      ledger.absorb(std::vector<LedgerEntry>{{.exponent = 67, .other_records = {bytes}}});
  }
  Ledger ledger(path_, {});
  record(ledger, 67, {1, 5});
  EXPECT_EQ(ledger.look_up(67).other_records, records);
}

TEST_F(HalfDoneLedger, AVersion1LedgerBecomesVersion2AtItsFirstSave) {
  write_test_file(path_, read_test_file(source_path("tests/core/ledger/version-1.db")));
  std::vector<std::string> contents = contents_of(path_);
  const auto version = [&] { return read_test_file(path_).at(63); };
  ASSERT_EQ(version(), 1);
  {
    Ledger ledger(path_, notices_.context());
    record_part(ledger, kFirstHalf);
  }
  EXPECT_EQ(version(), 2);
  contents.insert(contents.end() - 2, "138000001");
  EXPECT_EQ(contents_of(path_), contents);
}

// Ledgers in the field look like this file. It must never be made again.
TEST_F(HalfDoneLedger, ReadsAndContinuesAVersion2Ledger) {
  write_test_file(path_, read_test_file(source_path("tests/core/ledger/version-2.db")));
  Ledger ledger(path_, notices_.context());
  FormProgress half;
  half.add(kFirstHalf);
  EXPECT_EQ(ledger.look_up(kDeepExponent).begun, half);
  record_part(ledger, kSecondHalf);
  EXPECT_EQ(text_of(ledger.look_up(kDeepExponent)), whole_band_);
  EXPECT_EQ(text_of(ledger.look_up(11)), "11 [1,100] k=1 k=4");
  EXPECT_EQ(notices_.text(), "");
}

}  // namespace
}  // namespace mersenne
