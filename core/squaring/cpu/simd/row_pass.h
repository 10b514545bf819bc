// The row pass: it transforms a group and its mirror, multiplies point by point, and transforms back.
//
// Two real words make a point, so the spectrum z mixes those of the even and the odd words. With d(k) =
// z(k) - conj z(-k), and t the root of frequency k, the product's spectrum is z z' - (1 + t) / 4 * d d'.
// At -k, that last term is the conjugate.

namespace mersenne::cpu::HWY_NAMESPACE::squaring {

HWY_INLINE Points load(const Factor& factor, size_t at) {
  const Points operand = load(factor.operand + at);
  return factor.subtrahend == nullptr ? operand : operand - load(factor.subtrahend + at);
}

struct RowPair {
  const SimdPlan& plan;
  double* group;  // the mirror follows
  Factor factor;
  Points offsets;
  Prefetcher ahead;

  size_t at(u32 column) const { return column * kPointDoubles; }
  size_t mirror_at(u32 column) const { return plan.group_stride() + at(plan.columns - 1 - column); }
};

HWY_INLINE Points mixing_term(const Complex& column_root, const Points& offsets, const Points& differences) {
  Points mix = nudged(all(column_root), offsets);
  mix.re = hn::Sub(mix.re, all(0.25));
  return mix * differences;
}

template <bool kSquares>
HWY_NOINLINE void multiply_points(const RowPair& rows, u32 first, u32 end) {
  const Complex* const roots = rows.plan.column_roots.data();
  const Points offsets = rows.offsets;
  double* const group = rows.group;
  const Factor factor = rows.factor;
  size_t mirror_at = rows.mirror_at(first);
  for (u32 column = first; column < end; ++column, mirror_at -= kPointDoubles) {
    const size_t at = column * kPointDoubles;
    const Points z = load(group + at), mirror = load(group + mirror_at);
    const Points other = kSquares ? z : load(factor, at),
                 other_mirror = kSquares ? mirror : load(factor, mirror_at);
    const Points term = mixing_term(roots[column], offsets,
                                    minus_conjugate(z, mirror) * minus_conjugate(other, other_mirror));
    store(plus_product(term, z, other), group + at);
    store(plus_product({term.re, hn::Neg(term.im)}, mirror, other_mirror), group + mirror_at);
  }
}

// Depth first, so that a block is multiplied and on its way back while the cache still holds it.
void multiply_block(RowPair& rows, std::span<const Stage> stages, u32 first) {
  const Stage& outer = stages.front();
  double* const blocks[] = {rows.group + rows.at(first),
                            rows.group + rows.mirror_at(first + outer.size() - 1)};
  if (outer.size() <= kVectorsInCache) {
    for (double* block : blocks) transform<false>(stages, block, rows.ahead);
    (rows.factor.operand == nullptr ? multiply_points<true> : multiply_points<false>)(rows, first,
                                                                                      first + outer.size());
    for (double* block : blocks) transform<true>(stages, block, rows.ahead);
    return;
  }
  for (double* block : blocks) run_stage<false>(outer, block, outer.size(), rows.ahead);
  for (u32 k = 0; k < outer.radix; ++k) multiply_block(rows, stages.subspan(1), first + k * outer.stride);
  for (double* block : blocks) run_stage<true>(outer, block, outer.size(), rows.ahead);
}

// In the first pair, lane 0 has its mirrors in its own row.
void multiply_first_pair(const SimdPlan& plan, double* points, const Factor& factor, double* scratch) {
  const auto own_row = hn::FirstN(Tag(), 1);
  const size_t stride = plan.group_stride();
  for (const u32 group : {0, 1}) {
    const Points offsets = load(&plan.group_offsets[group * kPointDoubles]);
    for (u32 column = 0; column < plan.columns; ++column) {
      const u32 opposite = plan.columns - 1 - column;
      const size_t at = group * stride + column * kPointDoubles;
      const size_t own_at =
          group * stride + (group == 0 ? plan.mirrors_in_row_0[column] : opposite) * kPointDoubles;
      const size_t other_at = (1 - group) * stride + opposite * kPointDoubles;
      Points z[2], differences[2];
      MERSENNE_UNROLL for (u32 i = 0; i < 2; ++i) {
        const Factor from = i == 0 || factor.operand == nullptr ? Factor{points} : factor;
        const Points own = load(from, own_at), other = load(from, other_at);
        z[i] = load(from, at);
        differences[i] = minus_conjugate(
            z[i], {hn::IfThenElse(own_row, own.re, other.re), hn::IfThenElse(own_row, own.im, other.im)});
      }
      store(plus_product(mixing_term(plan.column_roots[column], offsets, differences[0] * differences[1]),
                         z[0], z[1]),
            scratch + at);
    }
  }
  for (const size_t at : {size_t{0}, stride})
    std::copy_n(scratch + at, plan.columns * kPointDoubles, points + at);
}

Prefetcher for_next_pair(const SimdPlan& plan, u32 pair, const double* points) {
  if (!needs_prefetching(plan) || pair + 1 == plan.group_pairs()) return {};
  return {points + 2 * (pair + 1) * plan.group_stride(), plan.columns * kPointDoubles, 2,
          plan.group_stride()};
}

void transform_rows(const SimdPlan& plan, u32 pair, double* points) {
  Prefetcher ahead = for_next_pair(plan, pair, points);
  for (const u32 group : {2 * pair, 2 * pair + 1})
    transform<false>(plan.row_stages, points + group * plan.group_stride(), ahead);
}

void multiply_rows(const SimdPlan& plan, u32 pair, double* points, const Factor& factor, double* scratch) {
  if (pair == 0) {
    transform_rows(plan, 0, points);
    multiply_first_pair(plan, points, factor, scratch);
    Prefetcher none;
    for (const u32 group : {0, 1})
      transform<true>(plan.row_stages, points + group * plan.group_stride(), none);
    return;
  }
  const size_t at = 2 * pair * plan.group_stride();
  const auto of_pair = [at](const double* all) { return all == nullptr ? nullptr : all + at; };
  RowPair rows{plan,
               points + at,
               {of_pair(factor.operand), of_pair(factor.subtrahend)},
               load(&plan.group_offsets[2 * pair * kPointDoubles]),
               for_next_pair(plan, pair, points)};
  multiply_block(rows, plan.row_stages, 0);
}

}  // namespace mersenne::cpu::HWY_NAMESPACE::squaring
