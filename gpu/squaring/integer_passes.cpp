#include "gpu/squaring/integer_passes.h"

#include <bit>

#include "core/squaring/words.h"
#include "gpu/squaring/prime_field.h"

namespace mersenne::gpu {
namespace {

// Conjugating a root of the largest order also negates it. So an odd frequency's mirror lies half a turn
// further.
bool conjugates_flip(const TransformPlan& plan) { return plan.points() == kLargestRootOrder; }

class Weights {
 public:
  Weights(const TransformPlan& plan, const GaussianField& field)
      : plan_(plan), field_(field), root_(field.root_of_two(plan.words())) {}

  u64 of(u64 word) const { return field_.power(root_, weight_fraction(plan_.bits, plan_.words(), word)); }

 private:
  const TransformPlan& plan_;
  const GaussianField& field_;
  u64 root_;
};

IntegerConstants integer_constants(const TransformPlan& plan) {
  const auto [m0, m1, m2] = kTransformPrimes;
  const u64 product = u64{m0} * m1;
  const auto minus_inverse = [](u64 number, u32 n) {
    const GaussianField& field = transform_field(n);
    return field.in_montgomery_form(field.negated(field.inverse(number)));
  };
  IntegerConstants constants{
      .garner = {minus_inverse(m0, 1), minus_inverse(product, 2), minus_inverse(m1, 2)},
      .product_low = static_cast<i32>(product % (1 << 28)),
      .product_high = static_cast<i32>(product >> 28),
      .width = plan.width,
      .short_word_bits = static_cast<u32>(plan.bits / plan.words()),
      .long_words = static_cast<u32>(plan.bits % plan.words()),
      .odd_columns_flip = conjugates_flip(plan) ? 1U : 0U};
  const std::array<u64, MOST_PRIMES> primes_before{1, m0, product};
  for (u32 n = 0; n < plan.primes; ++n) {
    const GaussianField& field = transform_field(n);
    const Weights weights(plan, field);
    constants.fields[n] = field.constants();
    const u64 scale = field.times(field.times(field.inverse(plan.points()), field.power(2, 32)),
                                  field.inverse(primes_before[n]));
    for (u32 word = 0; word < 2 * INTEGER_HEIGHT; ++word) {
      const u64 in_residue = u64{word} / 2 * 2 * plan.width + word % 2;
      const u64 weight = weights.of(in_residue);
      const u64 half = field.times(weight, field.inverse(2));
      constants.rows[n][word] = {field.in_montgomery_form(half),
                                 field.in_montgomery_form(field.times(half, u64{1} << DIGIT_CUT)),
                                 field.in_montgomery_form(field.times(field.inverse(weight), scale))};
      constants.row_fractions[word] = static_cast<u32>(weight_fraction(plan.bits, plan.words(), in_residue));
    }
  }
  return constants;
}

std::vector<ColumnFactors> column_factors(const TransformPlan& plan) {
  std::vector<ColumnFactors> table(MOST_PRIMES *
                                   (FINE_COLUMNS + (plan.width + FINE_COLUMNS - 1) / FINE_COLUMNS));
  for (u32 n = 0; n < plan.primes; ++n) {
    const GaussianField& field = transform_field(n);
    const Weights weights(plan, field);
    const auto factors_of = [&](u64 column) {
      const u64 weight = weights.of(2 * column);
      return ColumnFactors{field.in_montgomery_form(field.root(column, plan.points())),
                           field.in_montgomery_form(weight), field.in_montgomery_form(field.inverse(weight))};
    };
    for (u32 column = 0; column < FINE_COLUMNS; ++column)
      table[n * FINE_COLUMNS + column] = factors_of(column);
    for (u32 column = 0; column < plan.width; column += FINE_COLUMNS)
      table[MOST_PRIMES * (FINE_COLUMNS + column / FINE_COLUMNS) + n] = factors_of(column);
  }
  return table;
}

// One plane's table after the other's.
template <class Table>
auto for_each_plane(const TransformPlan& plan, const Table& table_of) {
  decltype(table_of(transform_field(0))) all;
  for (u32 n = 0; n < plan.primes; ++n) {
    const auto table = table_of(transform_field(n));
    all.insert(all.end(), table.begin(), table.end());
  }
  return all;
}

std::vector<Gaussian> block_roots(const StridedPass& pass, const GaussianField& field) {
  std::vector<Gaussian> roots;
  for (u64 point = 0; point < pass.length; ++point) {
    for (u32 column = 0; column < pass.stride; ++column)
      roots.push_back(field.in_montgomery_form(field.root(point * column, pass.length * pass.stride)));
  }
  return roots;
}

std::vector<IntegerLine> integer_lines(const TransformPlan& plan) {
  const std::vector<LinePair> pairs = line_pairs(plan);
  std::vector<IntegerLine> lines;
  for (u32 n = plan.primes; n-- > 0;) {
    const GaussianField& field = transform_field(n);
    for (const auto& [frequencies, starts, mirror_sum] : pairs) {
      const u32 further = conjugates_flip(plan) ? frequencies[0] % 2 * plan.line_length : 0;
      for (const size_t i : {0, 1}) {
        lines.push_back({field.in_montgomery_form(field.root(frequencies[i], plan.points())),
                         n * plan.points() + starts[i], mirror_sum + further});
      }
    }
  }
  return lines;
}

std::vector<Gaussian> integer_line_roots(const TransformPlan& plan, const GaussianField& field) {
  const GaussianField::Element scale{field.negated(field.inverse(4)), 0};
  std::vector<Gaussian> roots(plan.line_length);
  for (u32 k = 0; k < plan.line_length; ++k)
    roots[k] = field.in_montgomery_form(field.times(field.root(k, plan.line_length), scale));
  return roots;
}

}  // namespace

IntegerPasses::IntegerPasses(const std::shared_ptr<Device>& device, const TransformPlan& plan,
                             Receipts& receipts)
    : plan_(plan),
      receipts_(receipts),
      kernels_(device, program(), plan.primes),
      constants_(integer_constants(plan)) {
  const auto upload = [&](const auto& table_of) {
    return receipts.upload_table(for_each_plane(plan, table_of));
  };
  fields_ = upload([](const GaussianField& field) { return std::vector{field.constants()}; });
  column_factors_ = receipts.upload_table(column_factors(plan));
  stage_roots_ = upload([](const GaussianField& field) {
    return stage_roots(
        [&](u64 index, u64 order) { return field.in_montgomery_form(field.root(index, order)); });
  });
  for (const StridedPass& pass : plan.strided)
    block_roots_.push_back(upload([&](const GaussianField& field) { return block_roots(pass, field); }));
  lines_ = receipts.upload_table(integer_lines(plan));
  line_roots_ = upload([&](const GaussianField& field) { return integer_line_roots(plan, field); });
}

void IntegerPasses::carry(const View<Point>& from, const View<Point>& to, const View<Pair>& words,
                          const View<u32>& roundoff, const View<Pair>& balance, const SquaringStep& step) {
  IntegerStep carried{.multiplier = static_cast<i32>(step.multiplier)};
  if (step.subtracted_bit) {
    const auto [word, bit] = place_of_bit(plan_.bits, plan_.words(), *step.subtracted_bit);
    carried.subtrahend = i64{1} << bit;
    carried.column = static_cast<u32>(word / 2 % plan_.width);
    carried.word = static_cast<u32>(word / 2 / plan_.width * 2 + word % 2);
  }
  receipts_.launch(kernels_.carry, carry_shape(plan_), plan_.width,
                   seal_of_integer_carry(carried, &constants_), from, to, words, column_factors_, roundoff,
                   balance, carried, constants_);
}

void IntegerPasses::strided(const View<Point>& points, size_t pass, bool backward) {
  const auto [length, stride, lines] = plan_.strided[pass];
  const LaunchShape shape = shape_of_tiles(points, length * lines);
  const u32 plane_bits = std::countr_zero(shape.groups / plan_.primes);
  receipts_.launch(kernels_.strided, shape,
                   seal_word(seal_word(seal_word(plane_bits, stride), lines), u32{backward}), 0, points,
                   fields_, stage_roots_, block_roots_[pass], plane_bits, stride, lines, u32{backward});
}

void IntegerPasses::product(const View<Point>& points, const View<Point>& factor,
                            const View<Point>& subtrahend) {
  const LaunchShape shape = shape_of_tiles(points, 2 * plan_.line_length);
  const u32 plane_bits = std::countr_zero(shape.groups / plan_.primes);
  if (factor.size() == 0)
    return receipts_.launch(kernels_.square, shape, plane_bits, 0, points, fields_, stage_roots_, lines_,
                            line_roots_, plane_bits);
  receipts_.launch(kernels_.multiply, shape, plane_bits, 0, points, factor, subtrahend, fields_, stage_roots_,
                   lines_, line_roots_, plane_bits);
}

void IntegerPasses::spectrum(const View<Point>& points, const View<Point>& spectra,
                             const SpectrumSlice& slice, u32 row, bool backward) {
  const u32 plane_bits = std::countr_zero(slice.all_tiles / plan_.primes);
  receipts_.launch(kernels_.spectrum, spectrum_shape(points, slice),
                   seal_of_slice(slice, seal_word(seal_word(plane_bits, row), u32{backward})), 0, points,
                   spectra, fields_, stage_roots_, lines_, plane_bits, slice, row, u32{backward});
}

void IntegerPasses::correlate(const View<Point>& spectra, const SpectrumSlice& slice,
                              const Correlation& sums) {
  const u32 plane_bits = std::countr_zero(slice.all_tiles / plan_.primes);
  receipts_.launch(kernels_.correlation, correlation_shape(slice),
                   seal_of_slice(slice, seal_of_correlation(sums, plane_bits)), 0, spectra, fields_, lines_,
                   line_roots_, plane_bits, slice, sums);
}

}  // namespace mersenne::gpu
