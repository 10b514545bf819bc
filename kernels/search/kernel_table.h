// The GPU search kernels and their ranges, read by the dispatcher and by the tests. Host code only.
#pragma once

#include <array>

#include "kernels/search/kernel_spec.h"
#include "kernels/search/ladder.h"

namespace mersenne {

struct SearchKernel {
  KernelSpec spec;  // its programs are "search_" and "forms_", with the name
  // Montgomery: the bits of R. FP64: by how many bits the start of the ladder may exceed q.
  unsigned ladder_bits;
  // Rough issue slots for one squaring. The sieve goes deeper for a dearer kernel.
  unsigned squaring_cost;
  // How many groups share a compute unit's local memory. Fewer get longer segments.
  unsigned groups_per_unit = 3;

  double test_cost(u64 exponent) const {
    return 60.0 + squaring_cost * std::max(1, static_cast<int>(std::bit_width(exponent)) - 7);
  }

  // For candidates of at least this bit width.
  Ladder ladder(u64 exponent, unsigned bit_width) const {
    return spec.form == ResidueForm::InversePower
               ? inverse_power_ladder(exponent, ladder_bits)
               : doubled_power_ladder(exponent, bit_width - 1 + ladder_bits);
  }
};

// Within a family, the first that reaches a candidate is the fastest.
inline constexpr std::array<SearchKernel, 9> kSearchKernels{{
    {{"fp64_50", KernelFamily::Fp64, ResidueForm::DoubledPower, 4, 50}, 49, 13},
    {{"fp64_62", KernelFamily::Fp64, ResidueForm::DoubledPower, 50, 62}, 48, 28},
    {{"fp64_68", KernelFamily::Fp64, ResidueForm::DoubledPower, 62, 68}, 0, 38, 2},
    {{"fp64_82", KernelFamily::Fp64, ResidueForm::DoubledPower, 68, 82}, 0, 36, 2},
    {{"fp64_92", KernelFamily::Fp64, ResidueForm::DoubledPower, 82, 92}, 0, 58},
    {{"montgomery_57", KernelFamily::Montgomery, ResidueForm::InversePower, 4, 57}, 60, 55},
    {{"montgomery_63", KernelFamily::Montgomery, ResidueForm::InversePower, 57, 63}, 64, 75},
    {{"montgomery_87", KernelFamily::Montgomery, ResidueForm::InversePower, 63, 87}, 90, 120},
    {{"montgomery_96", KernelFamily::Montgomery, ResidueForm::InversePower, 87, 96}, 96, 180},
}};

}  // namespace mersenne
