#include "core/search/pipeline/sieve_choice.h"

#include "core/search/forms.h"

namespace mersenne {

namespace {

// The two regions of one number are the least that a unit can hold, so they must stay a short job.
UInt256 most_k_in_a_ring(u64 exponent) { return UInt256{exponent} * (u64{1} << 30); }

// Further out, a ring of that size is too thin.
UInt256 last_k_in_a_ring(u64 exponent) {
  return std::min<UInt256>(last_k_for_forms(exponent), most_k_in_a_ring(exponent) * 128);
}

bool is_worth_forms(SieveMode mode, u64 exponent, const KRange& range) {
  // Regions of under 2,000 cells pay on no device, and no device needs a tenth of a second for fewer k.
  constexpr u64 kLeastKAPayingRegion = 27'000;
  constexpr u64 kLeastPayingK = u64{1} << 29;
  if (mode == SieveMode::Classes || range.last <= exponent || !forms_can_search(exponent, range))
    return false;
  return mode == SieveMode::Forms || range.size() >= std::max(kLeastKAPayingRegion * exponent, kLeastPayingK);
}

}  // namespace

bool SieveChoice::may_take_forms(u64 exponent, const KRange& range) const {
  return is_worth_forms(mode, exponent, range) && range.last <= last_k_in_a_ring(exponent) &&
         range.size() <= most_k_in_a_ring(exponent);
}

bool SieveChoice::takes_forms(u64 exponent, const KRange& range, double regions_left,
                              double quarter_left) const {
  if (mode == SieveMode::Classes) return false;
  if (regions_left == 0) return true;
  if (!forms_can_search(exponent, range)) return false;
  // Whatever is nearly done, with --sieve forms or on another device, is finished as it was begun.
  if (mode == SieveMode::Forms || regions_left < 0.01) return true;
  return may_take_forms(exponent, range) &&
         regions_left * region_time(exponent, range) + quarter_left / 4 < 1;
}

UInt256 SieveChoice::first_part_end(u64 exponent, KRange range) const {
  if (mode == SieveMode::Classes || range.last <= exponent) return range.last;
  const UInt256 whole_end = range.last;
  range.last = std::min(range.last, last_k_in_a_ring(exponent));
  if (range.empty() || !is_worth_forms(mode, exponent, range)) return whole_end;
  // Five or six levels fill an ellipse well. More would cross kernels, each of which visits every region.
  while (range.last / 64 > range.first && is_worth_forms(mode, exponent, {range.last / 32 + 1, range.last}))
    range.last = range.last / 32;
  const u64 parts = (range.size().low64() - 1) / most_k_in_a_ring(exponent).low64() + 1;
  return range.first + (range.size() - 1) / parts;
}

}  // namespace mersenne
