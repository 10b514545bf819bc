// Where a sieve prime l strikes in a region. With a root r of -d, it divides x^2 + d y^2 on the two lattices
// x = r y and x = -r y. With none it is inert, and divides only where it divides both x and y.
#pragma once

#include <vector>

#include "core/search/forms.h"
#include "kernels/forms/layout.h"

namespace mersenne {

// See LatticeOffset. Each fraction is rounded down.
struct Lattice {
  u32 prime;
  u32 rho;
  LatticeOffset offset;
};

struct InertPrime {
  Lattice columns;  // strikes where l divides x
  Lattice rows;     // has c + rho j = 0 where l divides y
};

struct Lattices {
  std::vector<Lattice> split;     // ascending
  std::vector<InertPrime> inert;  // the first few
};

// Of the primes up to the limit. 2, those that divide d, and the exponent divide no candidate.
Lattices lattices_of(const Form& form, u64 exponent, u32 limit);

}  // namespace mersenne
