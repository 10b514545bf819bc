#include "core/search/forms.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/math/small_modulus.h"
#include "core/search/search_engine.h"

namespace mersenne {
namespace {

// The nearest to 0 that is `value` modulo p, and `wanted` modulo the step. p is its own inverse modulo 24.
i64 lift_to_grid(u64 value, u64 p, u32 wanted, u32 step) {
  const u64 lifted = value + p * ((wanted + step - value % step) * p % step);
  return static_cast<i64>(lifted) - static_cast<i64>(2 * lifted > p * step ? p * step : 0);
}

// (x, y) lies on x^2 + d y^2 = 1 modulo p.
Region region_at(const Form& form, u64 p, u64 over_p, u64 x, u64 y, u32 parity) {
  const bool cubic = &form == &kCubicForm;
  const i64 lifted_x = cubic ? lift_to_grid(x, p, 2, 12) : lift_to_grid(x, p, 1 + 4 * parity, 8);
  const i64 lifted_y = cubic ? lift_to_grid(y, p, 1, 4) : lift_to_grid(y, p, parity, 2);
  const auto square = [](i64 value) { return static_cast<u64>(value) * static_cast<u64>(value); };
  // The division is exact, so it can be done modulo 2^64.
  return {lifted_x, lifted_y, static_cast<i64>((square(lifted_x) + form.d * square(lifted_y) - 1) * over_p)};
}

}  // namespace

u64 last_k_for_forms(u64 exponent) {
  if (exponent < kSmallestTunedExponent || exponent >> 32 != 0) return 0;
  // So k fits a word, and no cell is more than 2^20 from the middle.
  return std::min<UInt256>(
             {~u64{0} - 1, UInt256{exponent} * (u64{1} << 45), last_k_below(exponent, kTunedCandidateBits)})
      .low64();
}

// The conic's points are (-1, 0), and ((1 - d t^2), 2t) / (1 + d t^2) for each t. One inversion serves all.
std::vector<Region> regions_of(const Form& form, u64 exponent, u64 first, u64 count) {
  const u64 p = exponent;
  const bool cubic = &form == &kCubicForm;
  const u64 last_t = cubic ? p - 1 : (p - 1) / 2;  // for the octic form, -t mirrors t
  const auto t_of = [&](u64 number) { return cubic ? number : number / 2; };
  const u64 first_t = t_of(first);
  const u64 end_t = count == 0 ? first_t : std::min(t_of(first + count - 1), last_t) + 1;

  std::vector<u64> denominators;
  std::vector<u64> inverses;
  u64 product = 1;
  for (u64 t = first_t; t < end_t; ++t) {
    const u64 denominator = denominators.emplace_back((t * t % p * form.d + 1) % p);
    inverses.push_back(product);
    if (denominator != 0) product = product * denominator % p;
  }
  product = small_inverse(product, p);
  for (size_t n = inverses.size(); n-- > 0;) {
    inverses[n] = denominators[n] == 0 ? 0 : inverses[n] * product % p;
    if (denominators[n] != 0) product = product * denominators[n] % p;
  }

  u64 over_p = p;
  for (int round = 0; round < 5; ++round) over_p *= 2 - p * over_p;
  std::vector<Region> regions;
  regions.reserve(count);
  for (u64 number = first; number < first + count; ++number) {
    const u64 t = t_of(number);
    const auto parity = static_cast<u32>(number % 2);
    if (t == last_t + 1) regions.push_back(region_at(form, p, over_p, p - 1, 0, parity));
    if (t > last_t || inverses[t - first_t] == 0) continue;
    const u64 twice = 2 * inverses[t - first_t] % p;
    regions.push_back(region_at(form, p, over_p, twice - 1, t * twice % p, parity));
  }
  return regions;
}

RingBounds Ring::bounds() const {
  return {2 * first_k,
          2 * last_k,
          static_cast<u32>(first_k >> 39),
          static_cast<u32>(last_k >> 39),
          static_cast<u32>(exponent),
          form->d,
          form->x_step,
          form->y_step};
}

double Ring::cells() const {
  return 2 * std::numbers::pi * static_cast<double>(k_count()) /
         (std::sqrt(form->d) * form->x_step * form->y_step * static_cast<double>(exponent));
}

// A region's middle is at most half a cell from the origin.
Cell Ring::reach() const {
  const double radius = std::sqrt(candidate_at(exponent, last_k).to_double()) / static_cast<double>(exponent);
  return {static_cast<i32>(radius / form->x_step + 0.501),
          static_cast<i32>(radius / std::sqrt(form->d) / form->y_step + 0.501)};
}

bool forms_can_search(u64 exponent, const KRange& range) {
  constexpr u64 kLeastKARegion = 256;  // some 19 cells
  constexpr u64 kThinnestRing = 256;   // of the whole ellipse
  return range.last <= last_k_for_forms(exponent) && range.size() >= kLeastKARegion * exponent &&
         range.size() >= range.last / kThinnestRing;
}

double cost_of_region_number(u64 exponent, const KRange& range) {
  constexpr double kSetUp = 0x1p17;
  double cost = kSetUp;
  for (const Form* form : kForms) {
    cost += 3 * Ring{form, exponent, range.first.low64(), range.last.low64()}.cells() +
            Ring{form, exponent, 1, range.last.low64()}.cells() / 2;
  }
  return cost;
}

double FormPart::k_done(u64 exponent) const {
  const double share = numbers.size().to_double() / static_cast<double>(region_numbers(exponent));
  return (1 - kLastQuarterShare) * share * range.size().to_double() +
         kLastQuarterShare * last_quarter.size().to_double();
}

}  // namespace mersenne
