#include "core/search/pipeline/exponent_search.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/big_integer.h"
#include "core/base/errors.h"
#include "core/search/pipeline/cost.h"
#include "core/search/search_engine.h"

namespace mersenne {
namespace {

// A factor is as likely in [k, 2k] as in [2k, 4k], so most exponents that drop out do so in the cheap rounds.
constexpr u64 kFirstRoundEnd = 4096;
constexpr u64 kRoundGrowth = 32;
constexpr u64 kLongestSpan = u64{1} << 62;

bool is_tuned(u64 exponent, const UInt256& k) {
  if (exponent < kSmallestTunedExponent) return false;
  // The usual case needs no product, as 2p < 2^64.
  return k.bit_width() <= kTunedCandidateBits - 64 ||
         candidate_at(exponent, k).bit_width() <= kTunedCandidateBits;
}

}  // namespace

bool tuned_engines_reach(const Span& span) { return is_tuned(span.exponent, span.k_first); }

ExponentSearch::ExponentSearch(u64 exponent, const KRange& asked, bool all_factors, LedgerEntry known)
    : exponent_(exponent),
      asked_(asked),
      open_{asked.first, std::min(asked.last, last_k_to_root(exponent))},
      known_(std::move(known)),
      all_factors_(all_factors) {}

std::span<const UInt256> ExponentSearch::factors_in_range() const {
  const auto first = std::lower_bound(known_.factor_ks.begin(), known_.factor_ks.end(), asked_.first);
  return {first, std::upper_bound(first, known_.factor_ks.end(), asked_.last)};
}

// A known factor is the smallest only once all below it is searched.
UInt256 ExponentSearch::last_needed() const {
  const std::span<const UInt256> factors = factors_in_range();
  return needs_all_factors() || factors.empty() ? open_.last : std::min(open_.last, factors.front() - 1);
}

std::optional<Span> ExponentSearch::next_span() {
  do {
    const UInt256 last = last_needed();
    if (const KRange* known = known_.searched.empty() ? nullptr : known_.searched.find(open_.first)) {
      known_k_ += KRange{open_.first, std::min(known->last, last)}.size().to_double();
      open_.first = known->last + 1;
    }
    if (open_.first <= last) return cut_span(last);
  } while (exponent_ <= kLargestExponentWithRoot && go_past_root());
  return std::nullopt;
}

Span ExponentSearch::cut_span(UInt256 last) {
  const UInt256 first = open_.first;
  for (const KRange& known : known_.searched.ranges()) {
    if (known.first > first) last = std::min(last, known.first - 1);
  }
  if (!needs_all_factors() && first < kLongestSpan) {
    const u128 round_end = std::max<u128>(u128{first.low64() - 1} * kRoundGrowth, kFirstRoundEnd);
    if (last > round_end * 2) last = round_end;
  }
  if (last - first >= kLongestSpan) last = first + (kLongestSpan - 1);
  if (!is_tuned(exponent_, last) && is_tuned(exponent_, first))
    last = last_k_below(exponent_, kTunedCandidateBits);
  open_.first = last + 1;
  return {exponent_, first, (last - first + 1).low64()};
}

// At most one factor lies above the root. Either search there, or find all factors up to the root and divide
// them out, whichever is less work.
bool ExponentSearch::go_past_root() {
  if (phase_ == Phase::BelowAsked) deduce_last_factor();
  if (phase_ != Phase::UpToRoot || asked_.empty()) return false;
  const UInt256 root = last_k_to_root(exponent_);
  if (asked_.last < root ||
      (!all_factors_ && !factors_in_range().empty() && factors_in_range().front() <= root)) {
    return false;
  }
  const KRange below{1, std::min(asked_.first - 1, root)};
  KRange above{std::max(asked_.first, root + 1), asked_.last};
  if (exponent_ <= kCandidateBits) above.last = std::min(above.last, last_k_below(exponent_, exponent_ - 1));
  phase_ = below.size() <= above.size() ? Phase::BelowAsked : Phase::AboveRoot;
  open_ = phase_ == Phase::BelowAsked ? below : above;
  return true;
}

void ExponentSearch::deduce_last_factor() {
  mpz_class rest = (mpz_class(1) << gmp_bits(exponent_)) - 1;
  for (const UInt256& k : known_.factor_ks) {
    mpz_remove(rest.get_mpz_t(), rest.get_mpz_t(), to_mpz(candidate_at(exponent_, k)).get_mpz_t());
  }
  if (rest > 1 && mpz_probab_prime_p(rest.get_mpz_t(), 1) == 0) {
    throw Fault(fmt::format("a factor of M{} below its square root was missed, in this run or in the ledger",
                            exponent_));
  }
  if (rest > 1 && !known_.factor_ks.empty() && mpz_sizeinbase(rest.get_mpz_t(), 2) <= kCandidateBits) {
    add_factor((to_uint256(rest) - 1) / (2 * exponent_));
  }
  phase_ = Phase::Deduced;
}

double ExponentSearch::take_known_k() { return std::exchange(known_k_, 0); }

void ExponentSearch::append_rows(std::vector<Row>& rows) const {
  const std::span<const UInt256> factors = factors_in_range();
  if (!factors.empty()) {
    for (const UInt256& k : all_factors_ ? factors : factors.first(1)) {
      rows.push_back({exponent_, Status::Factored, {asked_.first, k}});
    }
  } else if (deduced() && asked_.first == 1) {
    rows.push_back({exponent_, Status::Prime});
  } else {
    rows.push_back({exponent_, Status::NoFactor, asked_});
  }
}

}  // namespace mersenne
