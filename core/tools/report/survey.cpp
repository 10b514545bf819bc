#include "core/tools/report/survey.h"

#include <cmath>

#include "core/math/prime_odds.h"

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

void add_survivor(Survey& survey, const LedgerEntry& entry) {
  const Survivor survivor = survivor_of(entry);
  const bool passed = is_probable_prime(entry);
  const double missed = survivor.pm1 ? pm1_chance(survivor.exponent, survivor.bits, *survivor.pm1) : 0;
  const ListedSurvivor listed{survivor.exponent, survivor.bits, survivor.pm1.has_value(),
                              survivor.probable_prime && !passed,
                              passed ? 1 : prime_chance(survivor.exponent, survivor.bits, missed)};
  ++survey.open;
  survey.expected_primes += listed.prime_chance;
  survey.log_chance_of_none += std::log1p(-listed.prime_chance);
  // A test is p squarings of p bits.
  const auto work_a_prime = [](const ListedSurvivor& one) {
    return std::pow(static_cast<double>(one.exponent), 2) / one.prime_chance;
  };
  std::vector<ListedSurvivor>& best = survey.best_next;
  best.insert(std::ranges::upper_bound(best, work_a_prime(listed), {}, work_a_prime), listed);
  if (best.size() > Survey::kListedSurvivors) best.pop_back();
}

std::optional<PrimeEvidence> evidence_of(const LedgerEntry& entry) {
  if (entry.proved_prime())
    return entry.prime_by_search() ? PrimeEvidence::Search : PrimeEvidence::LucasLehmer;
  if (is_probable_prime(entry)) return PrimeEvidence::ProbableOnly;
  return std::nullopt;
}

}  // namespace

void Survey::add(const LedgerEntry& entry) {
  const u64 counted_before = totals.exponents;
  totals.add(entry);
  if (const std::optional<Elimination> elimination = elimination_of(entry)) {
    ++fallen[static_cast<size_t>(elimination->by)];
  } else if (totals.exponents > counted_before && !entry.proved_prime()) {
    add_survivor(*this, entry);
  }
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
