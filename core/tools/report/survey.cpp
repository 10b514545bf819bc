#include "core/tools/report/survey.h"

namespace mersenne {
namespace {

void keep_if_among_largest(std::vector<ListedFactor>& largest, const ListedFactor& found) {
  if (largest.size() == Survey::kListedFactors) {
    if (found.factor < largest.back().factor) return;
    largest.pop_back();
  }
  const auto is_larger = [&](const ListedFactor& listed) { return listed.factor > found.factor; };
  largest.insert(std::partition_point(largest.begin(), largest.end(), is_larger), found);
}

std::optional<PrimeEvidence> evidence_of(const LedgerEntry& entry) {
  if (entry.proved_prime())
    return entry.prime_by_search() ? PrimeEvidence::Search : PrimeEvidence::LucasLehmer;
  if (is_probable_prime(entry)) return PrimeEvidence::ProbableOnly;
  return std::nullopt;
}

}  // namespace

void Survey::add(const LedgerEntry& entry) {
  totals.add(entry);
  map.add(entry);
  yield.add(entry);
  for (const UInt256& k : entry.factor_ks) {
    const UInt256 factor = candidate_at(entry.exponent, k);
    ++factors_by_level[factor.bit_width()];
    keep_if_among_largest(largest_factors, {factor, entry.exponent, k});
  }
  if (const auto evidence = evidence_of(entry); evidence && primes.size() < kListedPrimes) {
    primes.push_back({entry.exponent, *evidence});
  }
}

}  // namespace mersenne
