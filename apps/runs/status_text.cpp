#include "apps/runs/status_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/counts.h"
#include "core/tools/report/percent.h"
#include "core/tools/report/run_text.h"

namespace mersenne {
namespace {

std::string share_line(std::string_view label, u64 count, u64 whole, std::string_view remark = {}) {
  if (count == 0) return {};
  return fmt::format("  {:<10}{:>12}{:>8}{}{}\n", label, grouped(count), percent(count, whole),
                     remark.empty() ? "" : "  ", remark);
}

std::string depth_label(unsigned bits) { return bits == 0 ? "none" : fmt::format("2^{}", bits); }

std::string describe_claims(const ClaimTotals& claims) {
  if (claims.exponents == 0) return {};
  std::string text =
      fmt::format("On the word of imported files, of {}\n", counted(claims.exponents, "exponent"));
  text += share_line("composite", claims.composite, claims.exponents) +
          share_line("prime", claims.prime, claims.exponents) +
          share_line("P-1 done", claims.with_pm1, claims.exponents);
  for (const auto& [depth, count] : claims.by_depth)
    text += share_line(depth == 0 ? "with gaps" : depth_label(depth), count, claims.exponents);
  return text;
}

std::string describe_curves(const CurveTotals& curves) {
  if (curves.by_digits.empty()) return {};
  u64 exponents = 0;
  for (const auto& [digits, count] : curves.by_digits) exponents += count;
  std::string text =
      fmt::format("ECM on {}, by the size of factor covered: {} of our own, and {} imported\n",
                  counted(exponents, "exponent"), counted(curves.own, "curve"), grouped(curves.claimed));
  for (const auto& [digits, count] : curves.by_digits)
    text += share_line(digits == 0 ? "none" : fmt::format("{} digits", digits), count, exponents);
  return text;
}

template <class Count>
std::string depths_as_json(const std::map<unsigned, Count>& by_depth,
                           const std::function<u64(const Count&)>& number_of) {
  std::vector<std::string> members;
  members.reserve(by_depth.size());
  for (const auto& [depth, count] : by_depth)
    members.push_back(fmt::format(R"("{}":{})", depth, number_of(count)));
  return fmt::format("{{{}}}", fmt::join(members, ","));
}

}  // namespace

std::string describe_totals(const LedgerTotals& totals) {
  if (totals.exponents == 0) return "The ledger is empty.\n";
  const u64 survivors = totals.count_of(Status::NoFactor);
  std::string text = counted(totals.exponents, "exponent");
  text += totals.exponents == 1
              ? fmt::format(": {}\n", totals.first_exponent)
              : fmt::format(" from {} to {}\n", totals.first_exponent, totals.last_exponent);
  text += share_line("factored", totals.count_of(Status::Factored), totals.exponents,
                     counted(totals.factors, "factor"));
  text += share_line("composite", totals.count_of(Status::Composite), totals.exponents);
  text += share_line("prime", totals.count_of(Status::Prime), totals.exponents);
  text += share_line(
      "no-factor", survivors, totals.exponents,
      totals.probable_primes.empty() ? "" : counted(totals.probable_primes.size(), "probable prime"));
  text += share_line("imported", totals.claims.with_no_work, totals.exponents, "with no work of our own");
  if (!totals.probable_primes.empty())
    text += fmt::format("Probable primes, for `prove` to confirm: M{}\n",
                        fmt::join(totals.probable_primes, ", M"));
  if (totals.probable_prime_cofactors + totals.composite_cofactors > 0)
    text += fmt::format("Tested cofactors: {}, {} composite\n",
                        counted(totals.probable_prime_cofactors, "probable prime"),
                        grouped(totals.composite_cofactors));
  if (totals.disputed > 0)
    text += counted(totals.disputed, "exponent") + " with results that contradict each other\n";

  if (!totals.survivors_by_depth.empty()) text += "Survivors by depth\n";
  for (const auto& [depth, count] : totals.survivors_by_depth) {
    text += share_line(depth_label(depth), count.all(), survivors,
                       count.with_gaps > 0 ? grouped(count.with_gaps) + " with gaps" : "");
  }
  text += describe_curves(totals.curves) + describe_claims(totals.claims);
  if (const u64 absent = totals.absent_primes().value_or(0); absent > 0) {
    text += fmt::format("Uncovered: {} between the first and the last exponent\n", counted(absent, "prime"));
  }
  if (const u64 count = totals.survivors_with_gaps(); count > 0) {
    text += fmt::format("Uncovered: gaps in the search of {}\n", counted(count, "survivor"));
  }
  return text;
}

std::string describe_coverage(const Coverage& coverage, double seconds_left, const std::string& devices) {
  const u64 exponents = coverage.exponents();
  std::string text = counted(exponents, "exponent") + " in that scan\n";
  const std::string imported = coverage.on_a_files_word > 0
                                   ? fmt::format(", {} on a file's word", grouped(coverage.on_a_files_word))
                                   : "";
  text += share_line("finished", coverage.finished, exponents,
                     grouped(coverage.factored) + " factored" + imported);
  text += share_line("begun", coverage.begun, exponents);
  text += share_line("untouched", coverage.untouched, exponents);
  if (coverage.finished == exponents) return text + "Nothing is uncovered.\n";
  return text + fmt::format("Uncovered: {} of the search, about {} left on {}\n",
                            percent(coverage.uncovered_k, coverage.needed_k), time_left_text(seconds_left),
                            devices);
}

std::string totals_as_json(const LedgerTotals& totals, const std::string& more) {
  const ClaimTotals& claims = totals.claims;
  return fmt::format(
      R"({{"exponents":{},"factored":{},"composite":{},"prime":{},"no_factor":{},"factors":{},"probable_primes":[{}],)"
      R"("disputed":{},"survivors_by_depth":{},"survivors_with_gaps":{},)"
      R"("imported":{{"exponents":{},"with_no_work":{},"composite":{},"prime":{},"with_pm1":{},"by_depth":{}}},)"
      R"("cofactors":{{"probable_prime":{},"composite":{}}},"ecm":{{"curves":{},"imported_curves":{},"by_digits":{}}},{}}}{})",
      totals.exponents, totals.count_of(Status::Factored), totals.count_of(Status::Composite),
      totals.count_of(Status::Prime), totals.count_of(Status::NoFactor), totals.factors,
      fmt::join(totals.probable_primes, ","), totals.disputed,
      depths_as_json<SurvivorCount>(totals.survivors_by_depth, &SurvivorCount::all),
      totals.survivors_with_gaps(), claims.exponents, claims.with_no_work, claims.composite, claims.prime,
      claims.with_pm1, depths_as_json<u64>(claims.by_depth, std::identity()), totals.probable_prime_cofactors,
      totals.composite_cofactors, totals.curves.own, totals.curves.claimed,
      depths_as_json<u64>(totals.curves.by_digits, std::identity()), more, '\n');
}

std::string coverage_as_json(const Coverage& coverage, double seconds_left, const std::string& more) {
  return fmt::format(
      R"({{"exponents":{},"finished":{},"factored":{},"on_a_files_word":{},"begun":{},"untouched":{},"share_left":{:.6g},"seconds_left":{:.6g},{}}}{})",
      coverage.exponents(), coverage.finished, coverage.factored, coverage.on_a_files_word, coverage.begun,
      coverage.untouched, coverage.needed_k > 0 ? coverage.uncovered_k / coverage.needed_k : 0, seconds_left,
      more, '\n');
}

}  // namespace mersenne
