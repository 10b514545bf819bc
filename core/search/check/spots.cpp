#include "core/search/check/spots.h"

#include <fmt/format.h>

#include <sstream>

#include "core/base/big_integer.h"
#include "core/base/errors.h"
#include "core/math/factors.h"
#include "core/math/small_modulus.h"

namespace mersenne {
namespace {

constexpr const char* kKnownPointsCsv =
#include "known_points_csv.inc"
    ;

mpz_class raised(const mpz_class& base, const mpz_class& exponent, const mpz_class& q) {
  mpz_class power;
  mpz_powm(power.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), q.get_mpz_t());
  return power;
}

mpz_class root_of_minus_d(const Form& form, const mpz_class& q) {
  if (&form == &kCubicForm) return raised(q - form.d % q, (q + 1) / 4, q);
  mpz_class no_square = 3;
  while (mpz_jacobi(no_square.get_mpz_t(), q.get_mpz_t()) != -1) ++no_square;
  return 8 * raised(no_square, (q - 1) / 4, q) % q;
}

u64 modulo(i64 value, u64 modulus) { return (value % static_cast<i64>(modulus) + modulus) % modulus; }

}  // namespace

UInt256 FormPoint::q() const {
  return u128(std::abs(x)) * std::abs(x) + u128(std::abs(y)) * std::abs(y) * form->d;
}

std::span<const FormPoint> known_points() {
  static const std::vector<FormPoint> points = [] {
    std::vector<FormPoint> list;
    std::istringstream csv(kKnownPointsCsv);
    std::string header;
    std::getline(csv, header);
    FormPoint point;
    u32 d = 0;
    for (char comma = 0; csv >> point.exponent >> comma >> d >> comma >> point.x >> comma >> point.y;) {
      point.form = d == kCubicForm.d ? &kCubicForm : &kOcticForm;
      list.push_back(point);
    }
    return list;
  }();
  return points;
}

std::optional<FormPoint> point_of_prime(const Form& form, u64 exponent, const UInt256& q) {
  const mpz_class prime = to_mpz(q);
  if (raised(2, (prime - 1) / form.power, prime) != 1) return std::nullopt;
  mpz_class x = root_of_minus_d(form, prime);
  for (mpz_class before = prime; x * x > prime; std::swap(before, x)) before %= x;
  const mpz_class y = sqrt((prime - x * x) / form.d);
  if (x * x + form.d * y * y != prime)
    throw Fault(fmt::format("{} is not x^2 + {} y^2", q.to_string(), form.d));
  return FormPoint{&form, exponent, static_cast<i64>(to_uint256(x).low64()),
                   static_cast<i64>(to_uint256(y).low64())};
}

Place place_of(FormPoint point) {
  auto& [form, p, x, y] = point;
  const bool cubic = form == &kCubicForm;
  if (cubic ? modulo(x, 12) != 2 : modulo(x, 8) != modulo(1 + 4 * y, 8)) x = -x;
  if (cubic && modulo(y, 4) != 1) y = -y;
  // t is the slope of the chord through (-1, 0).
  u64 t = cubic ? p : (p + 1) / 2;
  if (modulo(x + 1, p) != 0) {
    t = modulo(y, p) * small_inverse(modulo(x + 1, p), p) % p;
    if (!cubic && 2 * t > p) t = p - t, y = -y;
  }
  const u64 number = cubic ? t : 2 * t + modulo(y, 2);
  const auto x_stride = static_cast<i64>(p * form->x_step);
  const auto y_stride = static_cast<i64>(p * form->y_step);
  for (const Region& region : regions_of(*form, p, number, 1)) {
    if ((x - region.x) % x_stride == 0 && (y - region.y) % y_stride == 0)
      return {number,
              {static_cast<i32>((x - region.x) / x_stride), static_cast<i32>((y - region.y) / y_stride)}};
  }
  throw Fault(fmt::format("no region of M{} holds {}", p, point.q().to_string()));
}

RegionRun run_at(const FormPoint& point, const Ring& ring, RegionRun::Purpose purpose) {
  const Place place = place_of(point);
  return {.ring = ring,
          .regions = regions_of(*point.form, point.exponent, place.number, 1),
          .purpose = purpose,
          .spot = Spot{place.cell, (point.q() / (2 * point.exponent)).low64()}};
}

RegionRun run_at_known_point(const FormPoint& point) {
  const u64 k = (point.q() / (2 * point.exponent)).low64();
  const KRange level = k_range_of_bits(point.exponent, point.q().bit_width() - 1, point.q().bit_width());
  const Ring ring{point.form, point.exponent, std::max(k - k / 256, level.first.low64()),
                  std::min(k + k / 256, level.last.low64())};
  return run_at(point, ring, RegionRun::Purpose::KnownDivisor);
}

std::optional<RegionRun> draw_sample(const Ring& ring, std::mt19937_64& random) {
  constexpr unsigned kMostDraws = 20'000;  // one in some 400 serves
  for (unsigned draw = 0; draw < kMostDraws; ++draw) {
    const UInt256 q = candidate_at(ring.exponent, ring.first_k + random() % ring.k_count());
    if (!ring.form->has(q) || !is_prime_by_gmp(q)) continue;
    if (const std::optional<FormPoint> point = point_of_prime(*ring.form, ring.exponent, q))
      return run_at(*point, ring, RegionRun::Purpose::Sample);
  }
  return std::nullopt;
}

}  // namespace mersenne
