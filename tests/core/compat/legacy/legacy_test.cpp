#include <gmock/gmock.h>

#include "core/base/errors.h"
#include "core/compat/legacy/cycle_table.h"
#include "core/compat/legacy/legacy_exponents.h"
#include "core/compat/legacy/results_file.h"
#include "core/compat/legacy/row_check.h"
#include "core/compat/legacy/skip_filters.h"
#include "tests/support/files.h"
#include "tests/support/notice_capture.h"

namespace mersenne {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using testing::UnorderedElementsAre;

TEST(SkipFilters, GoByTheShareOfZerosAndTheirLongestRun) {
  // 17 is 10001, with 0.6 zeros; 521 is 1000001001, with 0.7 and a run of 5.
  EXPECT_TRUE(SkipFilters{.zero_hard = {{0.59}}}.skips(17));
  EXPECT_FALSE(SkipFilters{.zero_hard = {{0.6}}}.skips(17));
  EXPECT_FALSE(SkipFilters{.zero_hard = {{0}}}.skips((u64{1} << 63) - 1));
  EXPECT_TRUE((SkipFilters{.zero_conjunction = {{0.6, 5}}}.skips(521)));
  EXPECT_FALSE((SkipFilters{.zero_conjunction = {{0.6, 6}}}.skips(521)));
  EXPECT_FALSE((SkipFilters{.zero_conjunction = {{0.7, 5}}}.skips(521)));
}

TEST(SkipFilters, ApplyTheBlacklistWithinItsBounds) {
  SkipFilters filters{.blacklist = {{17, 19, 127}}, .largest_blacklisted = 19};
  EXPECT_TRUE(filters.skips(17));
  EXPECT_FALSE(filters.skips(19));
  EXPECT_FALSE(filters.skips(127));
  filters.blacklist_only_last_7 = false;
  EXPECT_TRUE(filters.skips(19));
}

std::unordered_set<u64> blacklist_of(const std::string& text) {
  const TemporaryFolder folder;
  return read_run_length_blacklist(folder.write("list.txt", text).string(), {});
}

TEST(SkipFilters, ReadEveryFormOfTheBlacklist) {
  EXPECT_THAT(
      blacklist_of("\xEF\xBB\xBFpattern,set,count,in_primes\r\n1-3-1\r\n\r\n# a remark\n1 2\t2\n5\n2;1,1\n"
                   "\"[1, 2, 1, 1, 1]\",composite,3,False\n\"[7]\",composite,1,True\n40-40\n"),
      UnorderedElementsAre(17, 19, 31, 13, 37));
  EXPECT_THAT(
      blacklist_of(
          "\"[7]\",composite,1,True,\r,,,\r[1, 2, 2];composite;1;TRUE;a note\r\"[5]\",composite,1,False\r"),
      ElementsAre(31));
  EXPECT_THAT([] { blacklist_of("1-3-1\n1-x\n"); }, ThrowsMessage<UsageError>(HasSubstr("list.txt, line 2")));
}

TEST(LegacyExponents, FollowTheBitIncrementToTheLimit) {
  EXPECT_THAT(first_exponents(*exponents_by_bit_increment(31, 1147), 10),
              ElementsAre(31, 67, 139, 283, 571, 1147));
  EXPECT_THAT(first_exponents(*exponents_by_bit_increment(2, 100), 3), ElementsAre(2, 7, 19));
  EXPECT_EQ(first_exponents(*exponents_by_bit_increment(31, kExponentLimit - 1), 100).size(), 58U);
}

TEST(LegacyExponents, ComeOnceAndWithinTheBounds) {
  const auto source = distinct_exponents(exponents_from_list({3, 11, 13, 7, 13, 7, 101, 11, 5}), 5, 100, {});
  EXPECT_THAT(first_exponents(*source, 2), ElementsAre(11, 13));
  EXPECT_THAT(first_exponents(*source, 10), ElementsAre(7, 5));
}

class CycleTable : public testing::Test {
 protected:
  static constexpr u64 kLimit = 5000;  // past 17^3

  static std::string table_by_doubling() {
    std::string bytes;
    for (u64 d = 13; d <= kLimit; d += 2) {
      if (d % 3 == 0 || d % 5 == 0 || d % 7 == 0 || d % 11 == 0) continue;
      u64 entry[2] = {d, 1};
      for (u64 power = 2; power != 1; power = 2 * power % d) ++entry[1];
      bytes.append(reinterpret_cast<const char*>(entry), sizeof entry);
    }
    return bytes;
  }

  CycleTableChange update() {
    return update_cycle_table(folder_ / "table", *make_cpu_number_engine(), kLimit);
  }

  const TemporaryFolder folder_;
  const std::string whole_ = table_by_doubling();
};

TEST_F(CycleTable, IsMadeOrContinuedFromAnyCut) {
  EXPECT_EQ(update().added, whole_.size() / 16);
  EXPECT_TRUE(folder_.read("table") == whole_);
  for (const size_t size : {0, 3, 16, 1000, 1608}) {
    folder_.write("table", whole_.substr(0, size));
    const CycleTableChange change = update();
    EXPECT_EQ(change.kept, size / 16);
    EXPECT_EQ(change.wrong, 0U);
    EXPECT_TRUE(folder_.read("table") == whole_) << size;
  }
}

TEST_F(CycleTable, IsLeftAloneInAnyOrder) {
  const std::string rotated = whole_.substr(160) + whole_.substr(0, 160);
  folder_.write("table", rotated);
  EXPECT_EQ(update().added, 0U);
  EXPECT_TRUE(folder_.read("table") == rotated);
}

TEST_F(CycleTable, HasAWrongCyclePutRight) {
  std::string planted = whole_;
  ASSERT_EQ(planted[48], 23);
  planted[56] = 22;  // 2^22 is 1 modulo 23 too, and would hide the factor of 2^11 - 1
  folder_.write("table", planted + std::string(32, '\0'));
  EXPECT_EQ(update().wrong, 3U);
  EXPECT_TRUE(folder_.read("table") == whole_.substr(0, 48) + whole_.substr(64) + whole_.substr(48, 16));
}

TEST_F(CycleTable, NeverReplacesAnotherFile) {
  for (const char* text : {"11\n13\n", "exponent,status,factor,k_from,k_to\n"}) {
    folder_.write("table", text);
    EXPECT_THAT([&] { update(); }, ThrowsMessage<UsageError>(HasSubstr("is no cycle table")));
    EXPECT_EQ(folder_.read("table"), text);
  }
}

const std::string kHeader = "p,divisor,searchedMersenne,detailedCheck,passedAllTests\n";
const std::string kRow37 = "37,223,True,True,False\n";

std::string continued(const std::string& bytes, const RunContext& context = {}) {
  const TemporaryFolder folder;
  ResultsFile(folder.write("results.csv", bytes), context)
      .write(std::vector<Row>{{37, Status::Factored, {1, 3}}});
  EXPECT_THAT(folder.names(), ElementsAre("results.csv"));
  return folder.read("results.csv");
}

TEST(ResultsFile, KeepsItsOwnLayoutAndLineEnds) {
  const std::string old = "\xEF\xBB\xBFp,searchedMersenne,detailedCheck,passedAllTests\r\n61,True,True,True";
  for (const char* end : {"", "\r", "\r\n"})
    EXPECT_EQ(continued(old + end), old + "\r\n37,True,True,False\r\n");
}

TEST(ResultsFile, GoesOnFromACutAtAnyByte) {
  const NoticeCapture notices;
  const std::string whole = kHeader + "61,0,True,False,True\n";
  for (size_t size = 0; size <= whole.size(); ++size) {
    EXPECT_EQ(continued(whole.substr(0, size), notices.context()),
              (size + 1 < whole.size() ? kHeader : whole) + kRow37)
        << size;
  }
  EXPECT_THAT(notices.text(), HasSubstr("was cut short"));
}

TEST(ResultsFile, KnowsItsRowsAndAdmitsOneWriter) {
  const TemporaryFolder folder;
  ResultsFile file(folder.write("results.csv", kHeader + "61,0,True,False,True\n" + kRow37), {});
  EXPECT_TRUE(file.held(37) && file.held(61));
  EXPECT_FALSE(file.held(41));
  EXPECT_THAT(file.take_earlier_survivors(), ElementsAre(61));
  EXPECT_THAT([&] { ResultsFile second(file.path(), {}); },
              ThrowsMessage<UsageError>(HasSubstr("another process")));
}

TEST(ResultsFile, CountsFalseDivisorsUnderTheLongestName) {
  const TemporaryFolder folder;
  const ResultsFile file(folder.write(std::string(255, 'n'),
                                      kHeader + kRow37 + "13,8191,True,True,False\n61,223,True,True,False\n"),
                         {});
  EXPECT_EQ(file.false_divisors(), 2U);
}

TEST(ResultsFile, LeavesAnotherFileAlone) {
  const TemporaryFolder folder;
  const auto path = folder.write("notes.csv", "my notes\nwith no end");
  EXPECT_THAT([&] { ResultsFile file(path, {}); }, ThrowsMessage<UsageError>(HasSubstr("notes.csv, line 1")));
  EXPECT_EQ(folder.read("notes.csv"), "my notes\nwith no end");
}

TEST(RowCheck, PassesRightRowsAndNamesWrongOnes) {
  const KRange asked{1, 100};
  const auto problem = [&](const Row& row) { return check_row(row, asked, 100); };
  EXPECT_EQ(problem({11, Status::Factored, {1, 1}}), "");
  EXPECT_EQ(problem({67, Status::NoFactor, asked}), "");
  EXPECT_EQ(problem({13, Status::Prime}), "");
  EXPECT_EQ(problem({67, Status::Composite}), "");
  EXPECT_EQ(problem({15, Status::CompositeExponent}), "");

  EXPECT_EQ(problem({11, Status::Factored, {1, 4}}), "the factor 23 was missed");
  EXPECT_EQ(problem({11, Status::Factored, {1, 93}}), "2047 is no factor");
  EXPECT_EQ(problem({41, Status::Factored, {1, 163}}), "the factor is out of range");
  EXPECT_EQ(problem({97, Status::NoFactor, asked}), "the factor 11447 was missed");
  EXPECT_EQ(problem({67, Status::NoFactor, {1, 99}}), "another range was searched");
  EXPECT_EQ(problem({67, Status::Prime}), "GMP disagrees with 'prime'");
  EXPECT_EQ(problem({15, Status::NoFactor, asked}), "the exponent is not prime");
  EXPECT_EQ(problem({17, Status::CompositeExponent}), "the exponent is prime");
}

}  // namespace
}  // namespace mersenne
