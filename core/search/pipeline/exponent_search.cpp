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

void ExponentSearch::add_searched(const KRange& range) {
  known_.searched.add(range);
  known_.begun.settle(exponent_, known_.searched);
}

void ExponentSearch::add_part(const FormPart& part) {
  known_.begun.add(part);
  known_.begun.settle(exponent_, known_.searched);
}

std::variant<std::monostate, Span, FormSpan> ExponentSearch::next_span(const SieveChoice& sieve) {
  const auto by_classes = [&](const KRange& range) {
    return Span{exponent_, range.first, range.size().low64()};
  };
  if (!band_.empty()) {
    // After a hit, only what lies below it is finished.
    const std::vector<KRange> gaps =
        known_.searched.gaps_in({band_.first, std::min(band_.last, last_needed())});
    if (!gaps.empty()) {
      const KRange whole = std::exchange(band_, gaps.front());
      const std::optional<FormSpan> rest = rest_of_band(sieve);
      const KRange gap = std::exchange(band_, {rest ? band_.first : band_.last + 1, whole.last});
      if (rest) return *rest;
      return by_classes(gap);
    }
    band_ = {1, 0};
  }
  do {
    const UInt256 last = last_needed();
    if (const KRange* known = known_.searched.empty() ? nullptr : known_.searched.find(open_.first)) {
      known_k_ += KRange{open_.first, std::min(known->last, last)}.size().to_double();
      open_.first = known->last + 1;
    }
    if (open_.first > last) continue;
    band_ = cut_range(last, sieve);
    if (const std::optional<FormSpan> rest = rest_of_band(sieve)) {
      known_k_ += known_.begun.k_done(exponent_, band_);
      return *rest;
    }
    return by_classes(std::exchange(band_, {1, 0}));
  } while (exponent_ <= kLargestExponentWithRoot && go_past_root());
  return {};
}

// The first gap in the band's regions, with the first in its last quarter. Nothing if classes are faster.
std::optional<FormSpan> ExponentSearch::rest_of_band(const SieveChoice& sieve) const {
  const FormProgress::Strip* const strip = known_.begun.strip_at(band_.first);
  if (strip == nullptr ? !sieve.may_take_forms(exponent_, band_) : strip->range.last < band_.last)
    return std::nullopt;
  const KRange all_numbers{0, region_numbers(exponent_) - 1};
  const std::vector<KRange> numbers =
      strip == nullptr ? std::vector{all_numbers} : strip->numbers.gaps_in(all_numbers);
  const std::vector<KRange> quarters = known_.begun.last_quarter.gaps_in(band_);
  const auto share_of = [](const std::vector<KRange>& gaps, const KRange& all) {
    double left = 0;
    for (const KRange& gap : gaps) left += gap.size().to_double();
    return left / all.size().to_double();
  };
  if (!sieve.takes_forms(exponent_, band_, share_of(numbers, all_numbers), share_of(quarters, band_)))
    return std::nullopt;
  const auto first_of = [](const std::vector<KRange>& gaps) {
    return gaps.empty() ? KRange{1, 0} : gaps.front();
  };
  return FormSpan{exponent_, {band_, first_of(numbers), first_of(quarters)}};
}

KRange ExponentSearch::cut_range(UInt256 last, const SieveChoice& sieve) {
  const UInt256 first = open_.first;
  // What was begun together is finished together.
  const FormProgress::Strip* const begun = known_.begun.strip_at(first);
  for (const FormProgress::Strip& strip : known_.begun.strips) {
    if (strip.range.last >= first)
      last = std::min(last, &strip == begun ? strip.range.last : strip.range.first - 1);
  }
  for (const KRange& known : known_.searched.ranges()) {
    if (known.first > first) last = std::min(last, known.first - 1);
  }
  if (!needs_all_factors() && first < kLongestSpan && begun == nullptr) {
    const u128 round_end = std::max<u128>(u128{first.low64() - 1} * kRoundGrowth, kFirstRoundEnd);
    if (last > round_end * 2) last = round_end;
  }
  if (last - first >= kLongestSpan) last = first + (kLongestSpan - 1);
  if (!is_tuned(exponent_, last) && is_tuned(exponent_, first))
    last = last_k_below(exponent_, kTunedCandidateBits);
  if (begun == nullptr) last = sieve.first_part_end(exponent_, {first, last});
  open_.first = last + 1;
  return {first, last};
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
