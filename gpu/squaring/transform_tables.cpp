#include "gpu/squaring/transform_tables.h"

#include <cmath>
#include <numbers>

namespace mersenne::gpu {
namespace {

long double angle_of(u64 index, u64 order) {
  return -2 * std::numbers::pi_v<long double> * static_cast<long double>(index % order) / order;
}

Complex root_of(u64 index, u64 order) {
  const long double angle = angle_of(index, order);
  return {static_cast<double>(std::cos(angle)), static_cast<double>(std::sin(angle))};
}

// The root less 1, with no cancellation.
Complex root_offset_of(u64 index, u64 order) {
  const long double angle = angle_of(index, order);
  const long double half_sine = std::sin(angle / 2);
  return {static_cast<double>(-2 * half_sine * half_sine), static_cast<double>(std::sin(angle))};
}

Weight weight_of(const TransformPlan& plan, u64 word, u32 inverse_divisor = 1) {
  const u32 words = plan.words();
  const u64 fraction = (words - plan.bits % words) * word % words;
  const long double weight = std::exp2(static_cast<long double>(fraction) / words);
  return {static_cast<double>(weight), static_cast<double>(1 / (weight * inverse_divisor)), fraction};
}

// The line that holds the frequencies congruent to this one. Each pass sorts by one more of its digits.
u32 line_of_frequency(const TransformPlan& plan, u32 frequency) {
  u32 line = row_of_frequency(frequency % plan.height, plan.height);
  frequency /= plan.height;
  for (const StridedPass& pass : plan.strided) {
    line = line * pass.length + frequency % pass.length;
    frequency /= pass.length;
  }
  return line;
}

}  // namespace

CarryConstants carry_constants(const TransformPlan& plan) {
  CarryConstants constants{.width = plan.width,
                           .words = plan.words(),
                           .short_word_bits = static_cast<u32>(plan.bits / plan.words()),
                           .long_words = static_cast<u32>(plan.bits % plan.words())};
  for (u32 row = 0; row < plan.height; ++row) {
    const Complex root = root_of(row, plan.height);
    constants.root_re[row] = root.re;
    constants.root_im[row] = root.im;
    constants.row_weights[row] = weight_of(plan, 2 * row * plan.width, plan.points());
  }
  return constants;
}

CarryStep carry_step(const TransformPlan& plan, const SquaringStep& step) {
  CarryStep carry{.multiplier = static_cast<double>(step.multiplier)};
  if (!step.subtracted_bit) return carry;
  // Point i starts at bit ceil(bits * i / points).
  const u64 point = *step.subtracted_bit * plan.points() / plan.bits;
  const u64 start = (plan.bits * point + plan.points() - 1) / plan.points();
  carry.subtrahend = std::ldexp(1.0, static_cast<int>(*step.subtracted_bit - start));
  carry.row = static_cast<u32>(point / plan.width);
  carry.column = static_cast<u32>(point % plan.width);
  return carry;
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
      weights.push_back(weight_of(plan, 2 * column + half));
  }
  for (u32 column = 0; column < plan.width; column += FINE_COLUMNS) {
    weights.push_back(weight_of(plan, 2 * column));
  }
  return weights;
}

std::vector<Complex> stage_roots() {
  std::vector<Complex> roots((TILE_RADIX - 1) * LARGEST_TILE_GROUP);
  for (u32 k = 1; k < TILE_RADIX; ++k) {
    for (u32 n = 1; n < LARGEST_TILE_GROUP; n *= 2) {
      for (u32 j = 0; j < n; ++j)
        roots[(k - 1) * LARGEST_TILE_GROUP + n + j] = root_of(j * k, TILE_RADIX * n);
    }
  }
  return roots;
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

std::vector<ProductLine> product_lines(const TransformPlan& plan) {
  const u32 count = plan.points() / plan.line_length;
  std::vector<u32> frequency_of_line(count);
  for (u32 frequency = 0; frequency < count; ++frequency) {
    frequency_of_line[line_of_frequency(plan, frequency)] = frequency;
  }

  std::vector<ProductLine> lines;
  const auto add_pair = [&](u32 first, u32 second, u32 mirror_sum) {
    for (const u32 frequency : {first, second}) {
      lines.push_back({root_offset_of(frequency, plan.points()),
                       u64{line_of_frequency(plan, frequency)} * plan.line_length, mirror_sum});
    }
  };
  // From the last line down: the pass before ended there.
  for (u32 line = count - 1; line > 0; --line) {
    const u32 frequency = frequency_of_line[line];
    const u32 mirror = count - frequency;
    if (line_of_frequency(plan, mirror) < line) add_pair(frequency, mirror, 2 * plan.line_length - 1);
  }
  add_pair(0, count / 2, 0);  // each of these is its own mirror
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

}  // namespace mersenne::gpu
