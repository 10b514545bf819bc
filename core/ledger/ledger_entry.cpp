#include "core/ledger/ledger_entry.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "core/base/big_integer.h"
#include "core/ledger/entry_records.h"
#include "core/math/factors.h"

namespace mersenne {
namespace {

auto outcome_of(const Verdict& verdict) {
  return std::tuple(verdict.method, verdict.status, verdict.iterations, verdict.res64);
}

bool says_composite(const Verdict& verdict) { return verdict.status == TestStatus::Composite; }

}  // namespace

UInt256 last_k_to_root(u64 exponent) {
  if (exponent > 2 * kCandidateBits) return UInt256::max();
  return (to_uint256(sqrt((mpz_class(1) << gmp_bits(exponent)) - 1)) - 1) / (2 * exponent);
}

bool same_outcome(const Verdict& a, const Verdict& b) { return outcome_of(a) == outcome_of(b); }

void LedgerEntry::clear() {
  searched.clear();
  factor_ks.clear();
  verdicts.clear();
  begun.strips.clear();
  begun.last_quarter.clear();
  other_records.clear();
}

bool LedgerEntry::add_factor(const UInt256& k) {
  const auto place = std::lower_bound(factor_ks.begin(), factor_ks.end(), k);
  if (place != factor_ks.end() && *place == k) return false;
  factor_ks.insert(place, k);
  return true;
}

void LedgerEntry::add_verdict(const Verdict& verdict) {
  const auto place = std::partition_point(verdicts.begin(), verdicts.end(), [&](const Verdict& held) {
    return outcome_of(held) < outcome_of(verdict);
  });
  if (place == verdicts.end() || !same_outcome(*place, verdict)) verdicts.insert(place, verdict);
}

bool LedgerEntry::add_other_record(std::string_view record) {
  const auto place = std::ranges::lower_bound(other_records, record);
  if (place != other_records.end() && *place == record) return false;
  other_records.emplace(place, record);
  return true;
}

KRangeSet LedgerEntry::touched() const {
  KRangeSet ranges = searched;
  for (const FormProgress::Strip& strip : begun.strips) ranges.add(strip.range);
  for (const KRange& range : begun.last_quarter.ranges()) ranges.add(range);
  return ranges;
}

std::optional<std::string> LedgerEntry::false_factor() const {
  for (const UInt256& k : factor_ks) {
    const bool in_reach = k.fits_u64() || k <= last_k_below(exponent, kCandidateBits);
    // The message gives k and not q, so that no false factor is ever printed.
    if (!in_reach || !is_factor(exponent, candidate_at(exponent, k))) {
      return fmt::format("exponent {} lists a false factor, at k = {}", exponent, k.to_string());
    }
  }
  return std::nullopt;
}

bool LedgerEntry::in_dispute() const {
  for (const Verdict& one : verdicts) {
    if (says_composite(one) ? prime_by_search() : known_divisor(*this) != 0) return true;
    for (const Verdict& other : verdicts) {
      if (one.method == other.method ? &one != &other : says_composite(one) != says_composite(other))
        return true;
    }
  }
  return false;
}

std::optional<Verdict> LedgerEntry::verdict(TestMethod method) const {
  const auto found = std::find_if(verdicts.begin(), verdicts.end(),
                                  [&](const Verdict& held) { return held.method == method; });
  if (found == verdicts.end() || in_dispute()) return std::nullopt;
  // One wrong bit in a prime's residue gives a composite with the res64 of a prime.
  const bool is_odd =
      says_composite(*found) && found->res64 && *found->res64 <= (method == TestMethod::Prp ? 1 : 0);
  return is_odd ? std::nullopt : std::optional(*found);
}

bool LedgerEntry::prime_by_search() const {
  return factor_ks.empty() && !searched.empty() && searched.covers({1, last_k_to_root(exponent)});
}

}  // namespace mersenne
