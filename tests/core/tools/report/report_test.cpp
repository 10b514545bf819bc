#include <gmock/gmock.h>

#include <random>

#include "core/tools/report/entry_rows.h"
#include "core/tools/report/percent.h"
#include "core/tools/report_page/page.h"

namespace mersenne {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr u64 kExponent = 138000001;

LedgerEntry entry_of(u64 exponent, const std::vector<KRange>& ranges,
                     const std::vector<UInt256>& factor_ks = {}) {
  LedgerEntry entry{.exponent = exponent, .factor_ks = factor_ks};
  for (const KRange& range : ranges) entry.searched.add(range);
  return entry;
}

LedgerEntry tested(u64 exponent, TestMethod method, TestStatus status) {
  return {.exponent = exponent, .verdicts = {{exponent, method, status}}};
}

std::vector<Row> rows_of(const LedgerEntry& entry) {
  std::vector<Row> rows;
  append_rows(entry, standing_of(entry).proved_status(), rows);
  return rows;
}

Survey survey_of(const std::vector<LedgerEntry>& entries) {
  Survey survey;
  for (const LedgerEntry& entry : entries) survey.add(entry);
  return survey;
}

// Searches to 2^40 in a world where the rule is exact, and each factor is missed with the given chance.
Survey simulated_search(u64 exponents, double miss_chance) {
  std::mt19937_64 random(1);
  std::exponential_distribution<double> wait;
  Survey survey;
  for (u64 exponent = 100'001; exponent < 100'001 + exponents; ++exponent) {
    const double bits = bits_of(exponent, 1) * std::exp(wait(random) / (1 - miss_chance));
    if (bits >= 40) {
      survey.add(entry_of(exponent, {k_range_of_bits(exponent, 0, 40)}));
    } else {
      const auto k = static_cast<u64>(std::exp2(bits) / static_cast<double>(2 * exponent)) + 1;
      survey.add(entry_of(exponent, {{1, 3 * k}}, {k}));  // a search runs on a little after a hit
    }
  }
  return survey;
}

TEST(EntryRows, ClaimOnlyWhatWasSearched) {
  EXPECT_THAT(rows_of(entry_of(43, {{1, 10}, {100, 112}}, {5, 113, 24417})),
              ElementsAre(Row{43, Status::Factored, {1, 5}}, Row{43, Status::Factored, {100, 113}},
                          Row{43, Status::Factored, {24417, 24417}}));
  EXPECT_THAT(rows_of(entry_of(67, {{1, 10}, {12, 20}})),
              ElementsAre(Row{67, Status::NoFactor, {1, 10}}, Row{67, Status::NoFactor, {12, 20}}));
  EXPECT_THAT(rows_of(entry_of(31, {{1, 1000}})), ElementsAre(Row{31, Status::Prime}));
  EXPECT_THAT(rows_of(tested(67, TestMethod::Prp, TestStatus::Composite)),
              ElementsAre(Row{67, Status::Composite}));
  EXPECT_THAT(rows_of(tested(89, TestMethod::Prp, TestStatus::ProbablePrime)), ElementsAre());
}

TEST(Totals, ADepthCountsOnceItsLastCandidateIsSearched) {
  const KRange to_50 = k_range_of_bits(kExponent, 0, 50);
  const LedgerTotals totals =
      survey_of({entry_of(kExponent, {to_50}), entry_of(kExponent, {{1, to_50.last - 1}}),
                 entry_of(kExponent, {k_range_of_bits(kExponent, 49, 50)}),
                 entry_of(kExponent, {k_range_of_bits(kExponent, 0, 256)})})
          .totals;
  EXPECT_EQ(totals.survivors_by_depth.at(49).unbroken, 1);
  EXPECT_EQ(totals.survivors_by_depth.at(50).unbroken, 1);
  EXPECT_EQ(totals.survivors_by_depth.at(50).with_gaps, 0);
  EXPECT_EQ(totals.survivors_by_depth.at(0).with_gaps, 1);
  EXPECT_EQ(totals.survivors_by_depth.at(256).unbroken, 1);
}

TEST(Percent, RoundsNothingToNoneOrAll) {
  EXPECT_EQ(percent(1, 1e6), "<0.1%");
  EXPECT_EQ(percent(999'999, 1e6), ">99.9%");
  EXPECT_EQ(percent(5, 5), "100.0%");
  EXPECT_EQ(percent(0, 0), "0.0%");
}

TEST(DepthMap, ShowsGapsAndLeavesOutWhatIsFactored) {
  const Survey survey =
      survey_of({entry_of(kExponent, {k_range_of_bits(kExponent, 0, 40), k_range_of_bits(kExponent, 44, 45)}),
                 entry_of(138000133, {{1, 4096}}, {11})});
  const ByLevel<double> searched = survey.map.columns()[0].searched.by_level();
  EXPECT_THAT(std::vector(&searched[39], &searched[47]), ElementsAre(1, 1, 0, 0, 0, 0, 1, 0));
  const ByLevel<double> open = survey.map.columns()[1].open.by_level();
  EXPECT_THAT(std::vector(&open[28], &open[34]), ElementsAre(0, 1, 1, 1, 1, 0));  // 3036002927 has 32 bits
}

TEST(DepthMap, KeepsTheDetailOfAClusterBesideAFarExponent) {
  DepthMap map;
  for (u64 i = 0; i < 5000; ++i) map.add(entry_of(kExponent + i, {{1, 10}}));
  map.add(entry_of(kExponentLimit - 25, {{1, 10}}));
  u64 exponents = 0;
  for (const MapColumn& column : map.columns()) exponents += column.exponents;
  EXPECT_EQ(exponents, 5001);
  EXPECT_EQ(map.column_width(), 32);
}

TEST(FactorYield, ExpectsTheLogarithmOfTheRatioOfLevels) {
  const FactorYield yield = survey_of({entry_of(kExponent, {k_range_of_bits(kExponent, 60, 70)})}).yield;
  EXPECT_NEAR(yield.total().expected, std::log(70.0 / 60), 1e-6);
  EXPECT_NEAR(yield.by_level()[65].expected, 1 / 64.5, 1e-6);
  EXPECT_EQ(yield.by_level()[71].watched, 0);
}

TEST(FactorYield, PassesASoundSearchAndFlagsOneThatMissesFactors) {
  const Survey sound = simulated_search(30'000, 0);
  const Yield total = sound.yield.total();
  EXPECT_NEAR(static_cast<double>(total.found), total.expected, 3 * total.deviation());
  const Yield level = sound.yield.by_level()[35];
  EXPECT_NEAR(level.expected / level.watched, 1.0 / 35, 0.0001);
  EXPECT_THAT(report_page(sound, {}), HasSubstr("No shortfall"));
  EXPECT_THAT(report_page(simulated_search(30'000, 0.1), {}), HasSubstr("A clear shortfall"));
  EXPECT_THAT(report_page(simulated_search(20, 0), {}), HasSubstr("Too few to judge"));
}

TEST(Page, ListsPerfectNumbersAndMarksAnUnprovedOne) {
  const std::string page =
      report_page(survey_of({entry_of(2, {{1, 1}}), entry_of(31, {{1, 1000}}),
                             tested(61, TestMethod::LucasLehmer, TestStatus::Prime),
                             tested(136279841, TestMethod::Prp, TestStatus::ProbablePrime)}),
                  {});
  EXPECT_THAT(page, HasSubstr("<td>2</td><td>6</td><td>1</td><td>search</td>"));
  EXPECT_THAT(page, HasSubstr("<td>2305843008139952128</td><td>19</td>"));
  EXPECT_THAT(page, HasSubstr("<td>26584559…53842176</td><td>37</td><td>Lucas–Lehmer</td>"));
  EXPECT_THAT(page, HasSubstr("<td>82,048,640</td><td><b>none: probable</b></td>"));
}

TEST(Page, KeepsANameAsText) {
  const std::string page = report_page({}, {.ledger_name = "<script>'&"});
  EXPECT_THAT(page, HasSubstr("&#60;script&#62;&#39;&#38;"));
  EXPECT_THAT(page, Not(HasSubstr("<script")));
  EXPECT_THAT(page, HasSubstr("The ledger is empty"));
}

TEST(Page, StaysSmallAndFiniteWhateverTheLedgerHolds) {
  std::vector<LedgerEntry> checkered;
  for (u64 exponent = 1001; exponent < 1001 + DepthMap::kMostColumns; ++exponent) {
    LedgerEntry& entry = checkered.emplace_back(entry_of(exponent, {}));
    for (unsigned bits = 256; bits > 20; bits -= 2)
      entry.searched.add(k_range_of_bits(exponent, bits - 1, bits));
  }
  for (const auto& entries : {checkered,
                              {entry_of(2, {{1, 1}})},
                              {entry_of(11, {}, {1})},
                              {entry_of(kExponentLimit - 25, {{1, 1}})},
                              {tested(67, TestMethod::Prp, TestStatus::Composite)}}) {
    const std::string page = report_page(survey_of(entries), {});
    EXPECT_LT(page.size(), 1'000'000);
    for (const char* flaw : {"nan%", "inf%", "width='-", "height='-"})
      EXPECT_EQ(page.find(flaw), std::string::npos) << flaw;
  }
}

}  // namespace
}  // namespace mersenne
