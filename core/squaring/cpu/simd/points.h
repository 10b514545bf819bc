// A vector of complex points. In memory it is a vector of real parts, then one of imaginary parts.

namespace mersenne::cpu::HWY_NAMESPACE::squaring {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::ScalableTag<double>;
using Vector = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
inline constexpr u32 kLanes = hn::MaxLanes(Tag());
inline constexpr size_t kPointDoubles = 2 * kLanes;

#define MERSENNE_UNROLL _Pragma("GCC unroll 16")

HWY_INLINE Vector all(double value) { return hn::Set(Tag(), value); }

struct Points {
  // GCC gives an implicit constructor no target attribute, which NEON's vectors need.
  HWY_INLINE Points() {}
  HWY_INLINE Points(Vector real, Vector imaginary) : re(real), im(imaginary) {}

  Vector re;
  Vector im;
};

HWY_INLINE Points all(const Complex& value) { return {all(value.re), all(value.im)}; }
HWY_INLINE Points load(const double* from) { return {hn::Load(Tag(), from), hn::Load(Tag(), from + kLanes)}; }
HWY_INLINE void store(const Points& x, double* to) {
  hn::Store(x.re, Tag(), to);
  hn::Store(x.im, Tag(), to + kLanes);
}

HWY_INLINE Points operator+(const Points& a, const Points& b) {
  return {hn::Add(a.re, b.re), hn::Add(a.im, b.im)};
}
HWY_INLINE Points operator-(const Points& a, const Points& b) {
  return {hn::Sub(a.re, b.re), hn::Sub(a.im, b.im)};
}
HWY_INLINE Points operator*(const Points& a, const Points& b) {
  return {hn::MulSub(a.re, b.re, hn::Mul(a.im, b.im)), hn::MulAdd(a.re, b.im, hn::Mul(a.im, b.re))};
}

// a + ib and a - ib
HWY_INLINE Points plus_i(const Points& a, const Points& b) {
  return {hn::Sub(a.re, b.im), hn::Add(a.im, b.re)};
}
HWY_INLINE Points minus_i(const Points& a, const Points& b) {
  return {hn::Add(a.re, b.im), hn::Sub(a.im, b.re)};
}
HWY_INLINE Points minus_conjugate(const Points& a, const Points& b) {
  return {hn::Sub(a.re, b.re), hn::Add(a.im, b.im)};
}
HWY_INLINE Points plus_scaled(const Points& sum, const Points& a, Vector factor) {
  return {hn::MulAdd(a.re, factor, sum.re), hn::MulAdd(a.im, factor, sum.im)};
}
HWY_INLINE Points plus_product(const Points& sum, const Points& a, const Points& b) {
  return {hn::MulAdd(a.re, b.re, hn::NegMulAdd(a.im, b.im, sum.re)),
          hn::MulAdd(a.re, b.im, hn::MulAdd(a.im, b.re, sum.im))};
}

// root * (1 + offset). The offset is small, and so adds next to no error of its own.
HWY_INLINE Points nudged(const Points& root, const Points& offset) {
  return plus_product(root, root, offset);
}

// Between two such swaps, the forward transform is the inverse one.
template <bool kSwaps>
HWY_INLINE Points swapped_if(const Points& x) {
  return kSwaps ? Points{x.im, x.re} : x;
}

HWY_INLINE void transpose(Vector (&v)[kLanes]) {
  MERSENNE_UNROLL for (u32 round = 1; round < kLanes; round *= 2) {
    Vector next[kLanes];
    MERSENNE_UNROLL for (u32 i = 0; i < kLanes / 2; ++i) {
      next[i] = hn::ConcatEven(Tag(), v[2 * i + 1], v[2 * i]);
      next[kLanes / 2 + i] = hn::ConcatOdd(Tag(), v[2 * i + 1], v[2 * i]);
    }
    MERSENNE_UNROLL for (u32 i = 0; i < kLanes; ++i) v[i] = next[i];
  }
}

// Asks for what the next part of a pass will read, a little at each step of this one, so that the memory
// works while the core does. That is `tiles` pieces, `stride` doubles apart.
class Prefetcher {
 public:
  Prefetcher() = default;
  Prefetcher(const double* first, size_t tile_doubles, size_t tiles, size_t stride)
      : next_(first),
        tile_end_(first + tile_doubles),
        tile_doubles_(tile_doubles),
        tiles_left_(tiles),
        stride_(stride) {}

  HWY_INLINE void step() {
    if (tiles_left_ == 0) return;
    MERSENNE_UNROLL for (size_t at = 0; at < kPointDoubles; at += 8) __builtin_prefetch(next_ + at, 0, 2);
    next_ += kPointDoubles;
    if (next_ != tile_end_ || --tiles_left_ == 0) return;
    tile_end_ += stride_;
    next_ = tile_end_ - tile_doubles_;
  }

 private:
  const double* next_ = nullptr;
  const double* tile_end_ = nullptr;
  size_t tile_doubles_ = 0;
  size_t tiles_left_ = 0;
  size_t stride_ = 0;
};

// Points that fit a core's own cache need no asking for.
HWY_INLINE bool needs_prefetching(const SimdPlan& plan) { return plan.points() > 1 << 15; }

}  // namespace mersenne::cpu::HWY_NAMESPACE::squaring
