#include "core/ledger/standing.h"

#include <algorithm>

#include "core/base/big_integer.h"
#include "core/ledger/claims.h"
#include "core/ledger/entry_records.h"
#include "core/ledger/number_records.h"
#include "core/ledger/origins.h"

namespace mersenne {
namespace {

KRangeSet with_own_search(KRangeSet claimed, const LedgerEntry& entry) {
  for (const KRange& range : entry.searched.ranges()) claimed.add(range);
  return claimed;
}

bool has_own_work(const LedgerEntry& entry) {
  const auto is_of_our_work = [](const std::string& record) {
    const auto kind = static_cast<RecordKind>(record.front());
    return kind < RecordKind::ClaimedRange || kind >= record_kind_of(Evidence());
  };
  return !entry.searched.empty() || !entry.factor_ks.empty() || !entry.verdicts.empty() ||
         std::ranges::any_of(entry.other_records, is_of_our_work);
}

}  // namespace

Standing standing_of(const LedgerEntry& entry) {
  Claims claims = claims_of(entry);
  const bool has_claims = !claims.empty();
  bool has_divisor = false;
  for (const Pm1Record& record : pm1_records(entry)) {
    claims.pm1.push_back(record.bounds);
    has_divisor |= !record.found.unsplit.empty();
  }
  Standing standing{.exponent = entry.exponent,
                    .bits = claims.searched.empty()
                                ? unbroken_bits(entry.exponent, entry.searched)
                                : unbroken_bits(entry.exponent, with_own_search(claims.searched, entry)),
                    .pm1 = largest_of(claims.pm1),
                    .disputed = entry.in_dispute(),
                    .has_own_work = has_own_work(entry),
                    .has_claims = has_claims};
  const auto settle = [&](Status status, Evidence by) {
    standing.status = status;
    standing.by = by;
  };
  const std::optional<Verdict> prp = entry.verdict(TestMethod::Prp);
  const std::optional<Verdict> lucas_lehmer = entry.verdict(TestMethod::LucasLehmer);
  if (std::vector<mpz_class> factors = known_factors(entry); !factors.empty()) {
    settle(Status::Factored, origin_of(entry, factors.front()));
    standing.factor = std::move(factors.front());
  } else if (has_divisor) {
    settle(Status::Composite, Evidence::Pm1);
  } else if (entry.prime_by_search()) {
    settle(Status::Prime, Evidence::Search);
  } else if (lucas_lehmer && lucas_lehmer->status == TestStatus::Prime) {
    settle(Status::Prime, Evidence::LucasLehmer);
  } else if (prp) {
    settle(prp->status == TestStatus::Composite ? Status::Composite : Status::ProbablePrime, Evidence::Prp);
  } else if (lucas_lehmer) {
    settle(Status::Composite, Evidence::LucasLehmer);
  } else if (claims.verdict && claims.verdict != TestStatus::Composite) {
    settle(Status::ProbablePrime, Evidence::Import);
  } else if (claims.verdict && entry.verdicts.empty()) {
    settle(Status::Composite, Evidence::Import);
  }
  return standing;
}

unsigned unbroken_bits(u64 exponent, const KRangeSet& searched) {
  const KRange* const first = searched.find(1);
  if (first == nullptr) return 0;
  if (!first->last.fits_u64() && first->last >= last_k_below(exponent, kCandidateBits)) return kCandidateBits;
  return candidate_at(exponent, first->last + 1).bit_width() - 1;
}

std::optional<Pm1Bounds> largest_of(std::span<const Pm1Bounds> bounds) {
  if (bounds.empty()) return std::nullopt;
  return std::ranges::max(bounds, {}, [](const Pm1Bounds& one) { return u128{one.b1} * one.b2; });
}

KRange above_claims(const LedgerEntry& entry, KRange range) {
  const KRangeSet claimed = claims_of(entry).searched;
  if (claimed.empty()) return range;
  const KRangeSet known = with_own_search(claimed, entry);
  const KRange* const unbroken = known.find(range.first);
  for (const KRange& claim : claimed.ranges()) {
    if (unbroken != nullptr && claim.last <= unbroken->last)
      range.first = std::max(range.first, claim.last + 1);
  }
  return range;
}

}  // namespace mersenne
