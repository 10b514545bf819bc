// Candidates whose place in the search through forms is found without that search: known divisors, and primes
// drawn at random and put in their form by Cornacchia's algorithm.
#pragma once

#include <optional>
#include <random>
#include <span>

#include "core/search/work_unit.h"

namespace mersenne {

// The candidate x^2 + d y^2, for x and y of any sign.
struct FormPoint {
  const Form* form = nullptr;
  u64 exponent = 0;
  i64 x = 0;
  i64 y = 0;

  UInt256 q() const;
};

// data/known-points.csv: a divisor in each family, of every length from 20 to 89 bits.
std::span<const FormPoint> known_points();

// For a prime candidate of the form's family. Nothing if 2 is not the power modulo it that a factor needs.
// Throws Fault if it is, and yet the prime has no such point.
std::optional<FormPoint> point_of_prime(const Form& form, u64 exponent, const UInt256& q);

struct Place {
  u64 number = 0;  // of the region
  Cell cell{};
};
// Throws Fault if that region does not hold the point.
Place place_of(FormPoint point);

// The tile of a ring that holds the point.
RegionRun run_at(const FormPoint& point, const Ring& ring, RegionRun::Purpose purpose);

// In a thin ring, whose candidates all have the divisor's length.
RegionRun run_at_known_point(const FormPoint& point);

// Nothing if the ring is too thin to give up a prime soon.
std::optional<RegionRun> draw_sample(const Ring& ring, std::mt19937_64& random);

}  // namespace mersenne
