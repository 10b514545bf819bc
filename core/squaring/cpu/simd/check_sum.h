// Sums of words times their weights modulo the prime of core/squaring/exact_check.h, exactly, in doubles.

namespace mersenne::cpu::HWY_NAMESPACE::squaring {

// A sum of products of integers, while it stays below 2^83. A large offset leaves the high part no bits below
// 2^32, and the low part collects what each fused product loses to that.
//
// A carry is below 2^40, as a word that can be rounded is below both 2^51 and about N times its base squared.
// A weight is below 2^29, and a column has at most 2^13 rows.
class WideSum {
 public:
  HWY_INLINE WideSum() : high_(all(kOffset)), low_(hn::Zero(Tag())) {}

  HWY_INLINE void add(Vector a, Vector b) {
    const Vector high = hn::MulAdd(a, b, high_);
    low_ = hn::Add(low_, hn::MulAdd(a, b, hn::Sub(high_, high)));
    high_ = high;
  }

  // Within about the prime of 0.
  HWY_INLINE Vector residues() const { return reduced(hn::Add(reduced(hn::Sub(high_, all(kOffset))), low_)); }

 private:
  static constexpr double kOffset = 0x1.8p84;

  static HWY_INLINE Vector reduced(Vector x) {
    return hn::NegMulAdd(hn::Round(hn::Mul(x, all(1.0 / kCheckPrime))), all(kCheckPrime), x);
  }

  Vector high_, low_;
};

// W of a block's words. Each takes its row's weight, and a column's total then takes the column's.
class BlockSum {
 public:
  HWY_INLINE BlockSum() {}

  HWY_INLINE void add(const Points& words, const CheckWeight& row, Mask low_stays, Mask high_stays) {
    const Vector whole = all(row.whole), halved = all(row.halved);
    low_words_.add(words.re, hn::IfThenElse(low_stays, whole, halved));
    high_words_.add(words.im, hn::IfThenElse(high_stays, whole, halved));
  }

  // Below 2^33 in size.
  HWY_INLINE double total(const SimdPlan& plan, u32 block) const {
    const Points columns = load(&plan.column_check_weights[block * kPointDoubles]);
    WideSum sum;
    sum.add(low_words_.residues(), columns.re);
    sum.add(high_words_.residues(), columns.im);
    return hn::GetLane(hn::SumOfLanes(Tag(), sum.residues()));
  }

 private:
  WideSum low_words_, high_words_;
};

}  // namespace mersenne::cpu::HWY_NAMESPACE::squaring
