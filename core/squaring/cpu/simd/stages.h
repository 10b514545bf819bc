// Fourier transforms of whole vectors, in place. The forward one leaves the frequencies in the order of their
// reversed digits, and the inverse one takes them so.

namespace mersenne::cpu::HWY_NAMESPACE::squaring {

HWY_INLINE void butterfly_4(Points& a, Points& b, Points& c, Points& d) {
  const Points sum = a + c, difference = a - c, other_sum = b + d, other_difference = b - d;
  a = sum + other_sum;
  b = minus_i(difference, other_difference);
  c = sum - other_sum;
  d = plus_i(difference, other_difference);
}

HWY_INLINE void butterfly_8(Points (&x)[8]) {
  butterfly_4(x[0], x[2], x[4], x[6]);
  butterfly_4(x[1], x[3], x[5], x[7]);
  const Vector root_half = all(0.70710678118654752440), negated = all(-0.70710678118654752440);
  const Points even0 = x[0], even1 = x[2], even2 = x[4], even3 = x[6];
  const Points odd0 = x[1], odd1 = minus_i(x[3], x[3]), odd2 = x[5], odd3 = plus_i(x[7], x[7]);
  x[0] = even0 + odd0;
  x[1] = plus_scaled(even1, odd1, root_half);
  x[2] = minus_i(even2, odd2);
  x[3] = plus_scaled(even3, odd3, negated);
  x[4] = even0 - odd0;
  x[5] = plus_scaled(even1, odd1, negated);
  x[6] = plus_i(even2, odd2);
  x[7] = plus_scaled(even3, odd3, root_half);
}

// By the definition. Points j and -j meet the same cosine and opposite sines, and so do results k and -k.
template <u32 kRadix>
HWY_INLINE void odd_butterfly(Points (&x)[kRadix], const Complex* roots) {
  constexpr u32 kPairs = kRadix / 2;
  Points sums[kPairs], differences[kPairs];
  const Points first = x[0];
  MERSENNE_UNROLL for (u32 j = 0; j < kPairs; ++j) {
    sums[j] = x[j + 1] + x[kRadix - 1 - j];
    differences[j] = x[j + 1] - x[kRadix - 1 - j];
    x[0] = x[0] + sums[j];
  }
  MERSENNE_UNROLL for (u32 k = 1; k <= kPairs; ++k) {
    Points cosines = plus_scaled(first, sums[0], all(roots[k].re));
    Points sines{hn::Mul(differences[0].re, all(roots[k].im)), hn::Mul(differences[0].im, all(roots[k].im))};
    MERSENNE_UNROLL for (u32 j = 1; j < kPairs; ++j) {
      cosines = plus_scaled(cosines, sums[j], all(roots[(j + 1) * k % kRadix].re));
      sines = plus_scaled(sines, differences[j], all(roots[(j + 1) * k % kRadix].im));
    }
    x[k] = plus_i(cosines, sines);
    x[kRadix - k] = minus_i(cosines, sines);
  }
}

template <u32 kRadix, bool kInverse, bool kTwiddles>
HWY_INLINE void butterfly_at(double* first, size_t step, const Complex* roots, const Complex* twiddles) {
  Points x[kRadix];
  MERSENNE_UNROLL for (u32 k = 0; k < kRadix; ++k) {
    x[k] = swapped_if<kInverse>(load(first + k * step));
    if (kTwiddles && kInverse && k > 0) x[k] = x[k] * all(twiddles[k - 1]);
  }
  if constexpr (kRadix == 8) {
    butterfly_8(x);
  } else if constexpr (kRadix == 4) {
    butterfly_4(x[0], x[1], x[2], x[3]);
  } else {
    odd_butterfly(x, roots);
  }
  MERSENNE_UNROLL for (u32 k = 0; k < kRadix; ++k) {
    if (kTwiddles && !kInverse && k > 0) x[k] = x[k] * all(twiddles[k - 1]);
    store(swapped_if<kInverse>(x[k]), first + k * step);
  }
}

template <u32 kRadix, bool kInverse>
HWY_NOINLINE void stage_of_radix(const Stage& stage, double* data, u32 count, Prefetcher& ahead) {
  Prefetcher local = ahead;  // in registers
  const size_t step = stage.stride * kPointDoubles;
  const Complex* const roots = stage.roots.data();
  for (double* const end = data + count * kPointDoubles; data != end; data += kRadix * step) {
    local.step();
    butterfly_at<kRadix, kInverse, false>(data, step, roots, roots);
    const Complex* twiddles = roots + kRadix;
    for (size_t at = kPointDoubles; at < step; at += kPointDoubles, twiddles += kRadix - 1) {
      local.step();
      butterfly_at<kRadix, kInverse, true>(data + at, step, roots, twiddles);
    }
  }
  ahead = local;
}

// On every block of `count` vectors.
template <bool kInverse>
void run_stage(const Stage& stage, double* data, u32 count, Prefetcher& ahead) {
  switch (stage.radix) {
    case 3:
      return stage_of_radix<3, kInverse>(stage, data, count, ahead);
    case 4:
      return stage_of_radix<4, kInverse>(stage, data, count, ahead);
    case 5:
      return stage_of_radix<5, kInverse>(stage, data, count, ahead);
    case 7:
      return stage_of_radix<7, kInverse>(stage, data, count, ahead);
    default:
      return stage_of_radix<8, kInverse>(stage, data, count, ahead);
  }
}

// A block of so many vectors goes through all its stages in the first cache, also beside its mirror.
inline constexpr u32 kVectorsInCache = 12'288 / sizeof(Points);

template <bool kInverse>
void transform(std::span<const Stage> stages, double* data, Prefetcher& ahead) {
  const Stage& outer = stages.front();
  if (outer.size() <= kVectorsInCache) {
    for (size_t i = 0; i < stages.size(); ++i)
      run_stage<kInverse>(stages[kInverse ? stages.size() - 1 - i : i], data, outer.size(), ahead);
    return;
  }
  if (!kInverse) run_stage<false>(outer, data, outer.size(), ahead);
  for (u32 k = 0; k < outer.radix; ++k)
    transform<kInverse>(stages.subspan(1), data + k * outer.stride * kPointDoubles, ahead);
  if (kInverse) run_stage<true>(outer, data, outer.size(), ahead);
}

}  // namespace mersenne::cpu::HWY_NAMESPACE::squaring
