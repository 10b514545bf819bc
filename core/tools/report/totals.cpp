#include "core/tools/report/totals.h"

#include "core/math/primes.h"
#include "core/tools/report/entry_rows.h"

namespace mersenne {
namespace {

// Counting primes is quick only with few sieving primes, and fair only if a good part of them is there.
constexpr u64 kLargestCountedExponent = u64{1} << 48;
constexpr u64 kMostSpanAnExponent = 2000;
constexpr u64 kFewestExponentsOfARange = 20;

// The first unsearched candidate is 2^depth or more.
unsigned depth_of(u64 exponent, const UInt256& last_k) {
  if (!last_k.fits_u64() && last_k >= last_k_below(exponent, kCandidateBits)) return kCandidateBits;
  return candidate_at(exponent, last_k + 1).bit_width() - 1;
}

}  // namespace

std::vector<KRange> gaps_of(const LedgerEntry& entry) {
  if (entry.searched.empty()) return {};
  return entry.searched.gaps_in({1, entry.searched.ranges().back().last});
}

bool is_probable_prime(const LedgerEntry& entry) {
  const std::optional<Verdict> verdict = entry.verdict(ProofMethod::Prp);
  return verdict && verdict->status == ProofStatus::ProbablePrime && !entry.proved_prime();
}

void LedgerTotals::add(const LedgerEntry& entry) {
  if (entry.searched.empty() && entry.verdicts.empty() && status_of(entry) != Status::Factored)
    return;  // only begun
  if (exponents++ == 0) first_exponent = entry.exponent;
  last_exponent = entry.exponent;
  factors += entry.factor_ks.size();
  if (!entry.verdicts.empty()) {
    probable_primes += is_probable_prime(entry) ? 1 : 0;
    disputed += entry.in_dispute() ? 1 : 0;
  }
  const Status status = status_of(entry);
  ++by_status[static_cast<std::size_t>(status)];
  const std::span<const KRange> ranges = entry.searched.ranges();
  if (status != Status::NoFactor || ranges.empty()) return;
  SurvivorCount& count = survivors_by_depth[depth_of(entry.exponent, ranges.back().last)];
  ++(ranges.size() == 1 && ranges.front().first == 1 ? count.unbroken : count.with_gaps);
}

u64 LedgerTotals::survivors_with_gaps() const {
  u64 total = 0;
  for (const auto& [depth, count] : survivors_by_depth) total += count.with_gaps;
  return total;
}

std::optional<u64> LedgerTotals::absent_primes() const {
  if (exponents < kFewestExponentsOfARange || last_exponent > kLargestCountedExponent ||
      (last_exponent - first_exponent) / exponents > kMostSpanAnExponent) {
    return std::nullopt;
  }
  const u64 primes = count_primes(first_exponent, last_exponent);
  return primes - std::min(primes, exponents);
}

}  // namespace mersenne
