// Launches the passes of the integer transform, and makes their tables. kernels/squaring/integer says how
// each is indexed.
#pragma once

#include "core/squaring/squarer.h"
#include "gpu/squaring/passes.h"
#include "kernels/squaring/integer/layout.h"

namespace mersenne::gpu {

class IntegerPasses {
 public:
  using Point = Gaussian;
  using Pair = LongWordPair;
  static const Program& program() { return embedded_program("squaring_integer"); }

  // It keeps the plan and the receipts.
  IntegerPasses(const std::shared_ptr<Device>& device, const TransformPlan& plan, Receipts& receipts);

  // With no `from`, it starts from `words`; with no `to`, it ends there.
  void carry(const View<Point>& from, const View<Point>& to, const View<Pair>& words,
             const View<u32>& roundoff, const View<Pair>& balance, const SquaringStep& step);
  void strided(const View<Point>& points, size_t pass, bool backward);
  // By the factor, less any subtrahend. With no factor, it squares.
  void product(const View<Point>& points, const View<Point>& factor, const View<Point>& subtrahend);
  // Ends the transform into a row of the spectra, or starts the way back from there.
  void spectrum(const View<Point>& points, const View<Point>& spectra, const SpectrumSlice& slice, u32 row,
                bool backward);
  void correlate(const View<Point>& spectra, const SpectrumSlice& slice, const Correlation& sums);

 private:
  const TransformPlan& plan_;
  Receipts& receipts_;
  PassKernels kernels_;
  IntegerConstants constants_;
  View<PrimeField> fields_;
  View<ColumnFactors> column_factors_;
  View<Gaussian> stage_roots_;
  std::vector<View<Gaussian>> block_roots_;  // of each strided pass
  View<IntegerLine> lines_;
  View<Gaussian> line_roots_;
};

}  // namespace mersenne::gpu
