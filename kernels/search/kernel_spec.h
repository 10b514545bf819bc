// Describes a powering kernel to the dispatcher, the checks and the tests. Host code only.
#pragma once

#include <string_view>

namespace mersenne {

enum class KernelFamily { Fp64, Montgomery, Gmp };

// A kernel's residue word is the low 32 bits of some w congruent to the value below modulo q, with
// -2q < w < 2q. When q divides 2^p - 1, w is exactly 0.
enum class ResidueForm {
  DoubledPower,  // 2^(p+1) - 2: its ladder ends in a plain squaring
  InversePower,  // 2^(-p) - 1: Montgomery's reduction walks there with no conversion
};

struct KernelSpec {
  std::string_view name;
  KernelFamily family;
  ResidueForm form;
  unsigned low_bits;  // exact for 2^low_bits <= q < 2^high_bits
  unsigned high_bits;

  constexpr bool reaches(unsigned bit_width) const { return low_bits < bit_width && bit_width <= high_bits; }
};

}  // namespace mersenne
