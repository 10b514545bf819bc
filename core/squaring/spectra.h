// A squarer's table of wholly transformed residues. A sum of products of them takes one transform back,
// however long it is.
#pragma once

#include "kernels/squaring/spectrum_layout.h"

namespace mersenne {

// Spectra are numbered apart from registers and operands.
class Spectra {
 public:
  static constexpr unsigned kSums = CORRELATION_SUMS;

  virtual ~Spectra() = default;

  virtual void keep_spectrum(unsigned spectrum, unsigned source) = 0;
  // Makes kSums sums, of no more terms than the squarer was asked for. They last until the next call.
  virtual void correlate(const Correlation& sums) = 0;
  virtual void take_sum(unsigned target, unsigned sum) = 0;
};

}  // namespace mersenne
