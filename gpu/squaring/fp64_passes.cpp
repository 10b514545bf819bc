#include "gpu/squaring/fp64_passes.h"

namespace mersenne::gpu {
namespace {

CarryConstants carry_constants(const TransformPlan& plan) {
  CarryConstants constants{.width = plan.width,
                           .words = plan.words(),
                           .short_word_bits = static_cast<u32>(plan.bits / plan.words()),
                           .long_words = static_cast<u32>(plan.bits % plan.words())};
  for (u32 row = 0; row < plan.height; ++row) {
    const Complex root = root_of(row, plan.height);
    constants.root_re[row] = root.re;
    constants.root_im[row] = root.im;
    constants.row_weights[row] = weight_of(plan.bits, plan.words(), 2 * row * plan.width, plan.points());
  }
  return constants;
}

std::vector<Complex> carry_roots(const TransformPlan& plan) {
  std::vector<Complex> roots;
  for (u64 k = 0; k < plan.height; ++k) {
    for (u32 column = 0; column < FINE_COLUMNS; ++column) {
      roots.push_back(root_offset_of(k * column, plan.points()));
    }
  }
  for (u32 column = 0; column < plan.width; column += FINE_COLUMNS) {
    for (u64 k = 0; k < plan.height; ++k) roots.push_back(root_of(k * column, plan.points()));
  }
  return roots;
}

std::vector<Weight> carry_weights(const TransformPlan& plan) {
  std::vector<Weight> weights;
  for (const u32 half : {0, 1}) {
    for (u32 column = 0; column < FINE_COLUMNS; ++column)
      weights.push_back(weight_of(plan.bits, plan.words(), 2 * column + half));
  }
  for (u32 column = 0; column < plan.width; column += FINE_COLUMNS) {
    weights.push_back(weight_of(plan.bits, plan.words(), 2 * column));
  }
  return weights;
}

std::vector<Complex> strided_coarse_roots(const StridedPass& pass) {
  std::vector<Complex> roots;
  for (u64 i = 0; i < TILE_RADIX; ++i) {
    for (u32 column = 0; column < pass.stride; ++column) {
      roots.push_back(root_of(i * column, TILE_RADIX * pass.stride));
    }
  }
  return roots;
}

std::vector<Complex> strided_root_offsets(const StridedPass& pass) {
  std::vector<Complex> offsets;
  for (u64 point = 0; point < pass.length / TILE_RADIX; ++point) {
    for (u32 column = 0; column < pass.stride; ++column) {
      offsets.push_back(root_offset_of(point * column, pass.length * pass.stride));
    }
  }
  return offsets;
}

// A tile takes `count` lines, with each pair at the same distance from its two ends.
std::vector<ProductLine> product_lines(const TransformPlan& plan, u32 count) {
  const std::vector<LinePair> pairs = line_pairs(plan);
  std::vector<ProductLine> lines(2 * pairs.size());
  for (size_t n = 0; n < pairs.size(); ++n) {
    const auto& [frequencies, starts, mirror_sum] = pairs[n];
    for (const size_t i : {0, 1}) {
      const size_t slot = i == 0 ? n % (count / 2) : count - 1 - n % (count / 2);
      const size_t own_mirror = count * (plan.line_length - i) + 2 * slot;
      lines[n / (count / 2) * count + slot] = {
          root_offset_of(frequencies[i], plan.points()), starts[i],
          frequencies[0] == 0 ? own_mirror : count * plan.line_length - 1};
    }
  }
  return lines;
}

std::vector<Complex> product_line_roots(const TransformPlan& plan) {
  std::vector<Complex> roots;
  for (u32 k = 0; k < plan.line_length; ++k) {
    const Complex root = root_of(k, plan.line_length);
    roots.push_back({-root.re / 4, -root.im / 4});
  }
  return roots;
}

}  // namespace

Fp64Passes::Fp64Passes(const std::shared_ptr<Device>& device, const TransformPlan& plan, Receipts& receipts)
    : plan_(plan),
      receipts_(receipts),
      kernels_(device, program(), plan.height),
      constants_(carry_constants(plan)),
      carry_roots_(receipts.upload_table(carry_roots(plan))),
      carry_weights_(receipts.upload_table(carry_weights(plan))),
      stage_roots_(receipts.upload_table(stage_roots(root_of))),
      lines_(receipts.upload_table(product_lines(plan, 2))),
      line_roots_(receipts.upload_table(product_line_roots(plan))) {
  for (const StridedPass& pass : plan.strided) {
    coarse_roots_.push_back(receipts.upload_table(strided_coarse_roots(pass)));
    root_offsets_.push_back(receipts.upload_table(strided_root_offsets(pass)));
  }
  if (!plan.staggered) return;
  staggered_.emplace(device, program(), "staggered_pass");
  staggered_lines_ = receipts.upload_table(
      product_lines(plan, plan.strided[0].length * plan.strided[0].lines / plan.line_length));
  counters_ = receipts.upload_scratch(std::vector<u32>(STAGGER_COUNTERS));
}

void Fp64Passes::carry(const View<Point>& from, const View<Point>& to, const View<Pair>& words,
                       const View<u32>& roundoff, const View<Pair>& balance, const SquaringStep& step) {
  const CarryStep carried = carry_step(plan_.bits, plan_.height, plan_.width, step);
  receipts_.launch(kernels_.carry, carry_shape(plan_), plan_.width, seal_of_carry(carried, &constants_), from,
                   to, words, carry_roots_, carry_weights_, roundoff, balance, carried, constants_);
}

void Fp64Passes::strided(const View<Point>& points, size_t pass, bool backward) {
  const auto [length, stride, lines] = plan_.strided[pass];
  receipts_.launch(kernels_.strided, shape_of_tiles(points, length * lines),
                   seal_word(seal_word(stride, lines), u32{backward}), 0, points, stage_roots_,
                   coarse_roots_[pass], root_offsets_[pass], stride, lines, u32{backward});
}

bool Fp64Passes::square_staggered(const View<Point>& points) {
  if (!staggered_) return false;
  const auto [length, stride, lines] = plan_.strided[0];
  const u32 tile_points = length * lines;
  const Stagger stagger{stride,       lines,    tile_points / plan_.line_length, plan_.width / tile_points,
                        plan_.height, ++rounds_};
  LaunchShape shape = shape_of_tiles(points, tile_points);
  shape.groups =
      3 * 2 * stagger.row_tiles * (plan_.height / 2 + 3);  // the bands, and two turns to finish the last
  receipts_.launch(*staggered_, shape, seal_of_stagger(stagger), 0, points, counters_, stage_roots_,
                   coarse_roots_[0], root_offsets_[0], staggered_lines_, line_roots_, stagger);
  return true;
}

void Fp64Passes::product(const View<Point>& points, const View<Point>& factor,
                         const View<Point>& subtrahend) {
  const LaunchShape shape = shape_of_tiles(points, 2 * plan_.line_length);
  if (factor.size() == 0)
    return receipts_.launch(kernels_.square, shape, 0, 0, points, stage_roots_, lines_, line_roots_);
  receipts_.launch(kernels_.multiply, shape, 0, 0, points, factor, subtrahend, stage_roots_, lines_,
                   line_roots_);
}

void Fp64Passes::spectrum(const View<Point>& points, const View<Point>& spectra, const SpectrumSlice& slice,
                          u32 row, bool backward) {
  receipts_.launch(kernels_.spectrum, spectrum_shape(points, slice),
                   seal_of_slice(slice, seal_word(row, u32{backward})), 0, points, spectra, stage_roots_,
                   lines_, slice, row, u32{backward});
}

void Fp64Passes::correlate(const View<Point>& spectra, const SpectrumSlice& slice, const Correlation& sums) {
  receipts_.launch(kernels_.correlation, correlation_shape(slice),
                   seal_of_slice(slice, seal_of_correlation(sums, 0)), 0, spectra, lines_, line_roots_, slice,
                   sums);
}

}  // namespace mersenne::gpu
