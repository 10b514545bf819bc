// Launches the passes of the FP64 transform, and makes their tables. kernels/squaring/fp64 says how each is
// indexed.
#pragma once

#include "core/squaring/fp64_transform.h"
#include "gpu/squaring/passes.h"

namespace mersenne::gpu {

class Fp64Passes {
 public:
  using Point = Complex;
  using Pair = WordPair;
  static const Program& program() { return embedded_program("squaring_fp64"); }

  // It keeps the plan and the receipts.
  Fp64Passes(const std::shared_ptr<Device>& device, const TransformPlan& plan, Receipts& receipts);

  // With no `from`, it starts from `words`; with no `to`, it ends there.
  void carry(const View<Point>& from, const View<Point>& to, const View<Pair>& words,
             const View<u32>& roundoff, const View<Pair>& balance, const SquaringStep& step);
  void strided(const View<Point>& points, size_t pass, bool backward);
  // All inner passes at once. False if the plan does not say so.
  bool square_staggered(const View<Point>& points);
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
  CarryConstants constants_;
  View<Complex> carry_roots_;
  View<Weight> carry_weights_;
  View<Complex> stage_roots_;
  std::vector<View<Complex>> coarse_roots_;  // of each strided pass
  std::vector<View<Complex>> root_offsets_;
  View<ProductLine> lines_;
  View<Complex> line_roots_;

  std::optional<Kernel> staggered_;
  View<ProductLine> staggered_lines_;
  View<u32> counters_;
  u32 rounds_ = 0;
};

}  // namespace mersenne::gpu
