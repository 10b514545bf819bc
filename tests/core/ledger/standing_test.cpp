#include "core/ledger/standing.h"

#include <gmock/gmock.h>

#include "core/ledger/claims.h"
#include "core/ledger/entry_records.h"
#include "core/ledger/ledger.h"
#include "core/ledger/origins.h"
#include "tests/support/files.h"

namespace mersenne {
namespace {

using Fact = std::function<void(LedgerEntry&)>;

Fact searched_to(u64 k) {
  return [k](LedgerEntry& entry) { entry.searched.add({1, k}); };
}
Fact has_factor(u64 k) {
  return [k](LedgerEntry& entry) { entry.add_factor(k); };
}
Fact pm1_found(const Divisors& found) {
  return [found](LedgerEntry& entry) { add_pm1_record(entry, {{100, 3000}, found}); };
}
Fact tested_by(TestMethod method, TestStatus status, u64 res64) {
  return [=](LedgerEntry& entry) {
    entry.add_verdict({entry.exponent, method, status, entry.exponent, res64});
  };
}
Fact claimed(const auto& claim) {
  return [claim](LedgerEntry& entry) { add_claim(entry, claim); };
}

std::string standing_text(u64 exponent, const std::vector<Fact>& facts) {
  LedgerEntry entry{.exponent = exponent};
  for (const Fact& fact : facts) fact(entry);
  const Standing standing = standing_of(entry);
  std::string text(name_of(standing.status));
  if (standing.factor != 0) text += " " + standing.factor.get_str();
  if (standing.by) text += " by " + std::string(name_of(*standing.by));
  if (standing.is_open() && standing.bits != 0) text += " to " + std::to_string(standing.bits);
  if (standing.is_open() && standing.pm1) text += " with B1 " + std::to_string(standing.pm1->b1);
  return text + (standing.disputed ? ", disputed" : "");
}

TEST(Standing, OfEachKindOfEntry) {
  using enum TestStatus;
  constexpr TestMethod kLl = TestMethod::LucasLehmer, kPrp = TestMethod::Prp;
  const Fact ll_prime = tested_by(kLl, Prime, 0), ll_composite = tested_by(kLl, Composite, 77);
  const Fact prp_passed = tested_by(kPrp, ProbablePrime, 1), prp_composite = tested_by(kPrp, Composite, 78);
  const Fact unsplit = pm1_found({.unsplit = {233 * 1103}});
  const std::vector<std::tuple<u64, std::vector<Fact>, std::string>> cases{
      {67, {}, "no-factor"},
      {67, {searched_to(1000)}, "no-factor to 17"},
      {67, {searched_to(1000), claimed(KRange{1001, 10'000})}, "no-factor to 20"},
      {67, {searched_to(1000), claimed(KRange{2000, 10'000})}, "no-factor to 17"},
      {67, {pm1_found({}), claimed(Pm1Bounds{500, 5000})}, "no-factor with B1 500"},
      {11, {searched_to(1), has_factor(1), has_factor(4)}, "factored 23 by search"},
      {11, {has_factor(4)}, "factored 89 by import"},
      {67, {pm1_found({{193707721}})}, "factored 193707721 by p-1"},
      {29, {unsplit}, "composite by p-1"},
      {31, {searched_to(747)}, "prime by search"},
      {127, {ll_prime}, "prime by ll"},
      {127, {prp_passed}, "probable-prime by prp"},
      {127, {prp_passed, ll_prime}, "prime by ll"},
      {67, {ll_composite}, "composite by ll"},
      {67, {ll_composite, prp_composite}, "composite by prp"},
      // A file's word
      {67, {claimed(Composite)}, "composite by import"},
      {67, {claimed(Prime)}, "probable-prime by import"},
      {67, {claimed(Composite), claimed(Prime)}, "probable-prime by import"},
      {67, {claimed(Prime), prp_composite}, "composite by prp"},
      {67, {claimed(Composite), prp_passed}, "probable-prime by prp"},
      {127, {claimed(Composite)}, "no-factor"},
      // Errors
      {127, {tested_by(kLl, Composite, 0)}, "no-factor"},
      {127, {tested_by(kPrp, Composite, 1)}, "no-factor"},
      {127, {prp_passed, ll_composite}, "no-factor, disputed"},
      {67, {ll_composite, tested_by(kLl, Composite, 79), claimed(Composite)}, "no-factor, disputed"},
      {11, {ll_prime, has_factor(1)}, "factored 23 by import, disputed"},
      {29, {ll_prime, unsplit}, "composite by p-1, disputed"},
      {31, {searched_to(747), ll_composite}, "prime by search, disputed"}};
  for (size_t i = 0; i < cases.size(); ++i) {
    const auto& [exponent, facts, expected] = cases[i];
    EXPECT_EQ(standing_text(exponent, facts), expected) << "case " << i;
  }
}

TEST(Origins, OutliveTheRangeThatShowedThemAndTakeNoRoomUntilThen) {
  const TemporaryFolder folder;
  Ledger ledger(folder / "ledger.db", {});
  const SearchedRange range{11, {1, 1}};
  const FoundFactor factor{11, 1};
  const LedgerEntry imported{.exponent = 11, .factor_ks = {4}};
  ledger.record({&range, 1}, {&factor, 1});
  ledger.absorb({&imported, 1});
  EXPECT_THAT(ledger.look_up(11).other_records, testing::IsEmpty());
  ledger.forget({&range, 1});
  EXPECT_EQ(origin_of(ledger.look_up(11), 23), Evidence::Search);
  EXPECT_EQ(origin_of(ledger.look_up(11), 89), Evidence::Import);
}

}  // namespace
}  // namespace mersenne
