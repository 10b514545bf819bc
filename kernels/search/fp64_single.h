// q < 2^50: the residue is one double, and fma recovers what rounding drops from its square.
// Six operations a squaring. Invariant: |x| <= q. The bounds are derived in docs/algorithms.md.
#include "kernels/search/candidate.h"
#include "kernels/search/fp64.h"

typedef struct {
  double q;
  double inverse;
} Modulus;

typedef double Residue;

FUNCTION Modulus make_modulus(Candidate q) {
  const double value = scaled_double(q.high << 32 | q.low, 0);
  Modulus m = {value, 1.0 / value};
  return m;
}

FUNCTION double remainder_of(double x, Modulus m) {
  return fma(ROUNDER(1) - fma(x, m.inverse, ROUNDER(1)), m.q, x);
}

// For 2^start <= 2^49 q.
FUNCTION Residue first_residue(u32 start, Modulus m) { return remainder_of(two_to_the(start), m); }

FUNCTION Residue square(Residue x, Modulus m, bool doubles) {
  const double y = doubles ? x + x : x;
  const double product = x * y;
  return remainder_of(product, m) + fma(x, y, -product);
}

FUNCTION u32 residue_word(Residue x, Modulus m) { return low_word(square(x, m, false) + (ROUNDER(1) - 2)); }
