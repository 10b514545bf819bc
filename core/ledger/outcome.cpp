#include "core/ledger/outcome.h"

#include <algorithm>

#include "core/base/big_integer.h"
#include "core/ledger/claims.h"
#include "core/ledger/entry_records.h"

namespace mersenne {
namespace {

KRangeSet with_own_search(KRangeSet claimed, const LedgerEntry& entry) {
  for (const KRange& range : entry.searched.ranges()) claimed.add(range);
  return claimed;
}

// A factor proves itself, so the ledger does not note where it came from. A search that knew it stops just
// below.
Evidence origin_of(const mpz_class& factor, const LedgerEntry& entry) {
  for (const Pm1Record& record : pm1_records(entry)) {
    if (std::ranges::count(record.found.primes, factor) > 0) return Evidence::Pm1;
  }
  if (entry.factor_ks.empty()) return Evidence::Import;
  const KRangeSet touched = entry.touched();
  const UInt256& k = entry.factor_ks.front();
  return touched.find(k) != nullptr || touched.find(k - 1) != nullptr ? Evidence::Search : Evidence::Import;
}

}  // namespace

std::optional<Elimination> elimination_of(const LedgerEntry& entry) {
  if (const std::vector<mpz_class> factors = known_factors(entry); !factors.empty())
    return Elimination{origin_of(factors.front(), entry), factors.front()};
  for (const Pm1Record& record : pm1_records(entry)) {
    if (!record.found.unsplit.empty()) return Elimination{Evidence::Pm1};
  }
  if (entry.tested_composite())
    return Elimination{entry.verdict(ProofMethod::Prp) ? Evidence::Prp : Evidence::LucasLehmer};
  if (entry.verdicts.empty() && claims_of(entry).verdict == ProofStatus::Composite && !entry.proved_prime())
    return Elimination{Evidence::Import};
  return std::nullopt;
}

Survivor survivor_of(const LedgerEntry& entry) {
  Claims claims = claims_of(entry);
  for (const Pm1Record& record : pm1_records(entry)) claims.pm1.push_back(record.bounds);
  return {
      entry.exponent, unbroken_bits(entry.exponent, with_own_search(std::move(claims.searched), entry)),
      largest_of(claims.pm1),
      is_probable_prime(entry) || claims.verdict.value_or(ProofStatus::Composite) != ProofStatus::Composite};
}

bool is_probable_prime(const LedgerEntry& entry) {
  const std::optional<Verdict> verdict = entry.verdict(ProofMethod::Prp);
  return verdict && verdict->status == ProofStatus::ProbablePrime && !entry.proved_prime();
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
