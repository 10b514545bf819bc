// Spectra by their definition, on GMP: the reference for the GPUs'.
#pragma once

#include <array>
#include <vector>

#include "core/squaring/modulus.h"
#include "core/squaring/squarer.h"

namespace mersenne {

class ExactSpectra : public Spectra {
 public:
  ExactSpectra(Squarer& squarer, u64 exponent, unsigned count)
      : squarer_(squarer), modulus_(exponent), spectra_(count) {}

  void keep_spectrum(unsigned spectrum, unsigned source) override {
    spectra_.at(spectrum) = squarer_.read(source);
  }

  void correlate(const Correlation& asked) override {
    for (u32 t = 0; t < kSums; ++t) {
      sums_[t] = 0;
      for (u32 i = 0; i < asked.terms; ++i) {
        const u32 j = (asked.start + i + t) % asked.period;
        const u32 distance = std::max(i, asked.centre) - std::min(i, asked.centre);
        if (j < asked.count)
          sums_[t] += spectra_.at(asked.coefficients + distance) * spectra_.at(asked.values + j);
      }
      modulus_.reduce(sums_[t]);
    }
  }

  void take_sum(unsigned target, unsigned sum) override { squarer_.write(target, sums_.at(sum)); }

 private:
  Squarer& squarer_;
  MersenneModulus modulus_;
  std::vector<mpz_class> spectra_;
  std::array<mpz_class, kSums> sums_;
};

}  // namespace mersenne
