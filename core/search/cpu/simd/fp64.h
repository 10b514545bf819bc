// Exact modular squaring in doubles. A fused multiply-add recovers what rounding dropped from a product, and
// a reciprocal estimates the quotient. docs/cpu-engine.md derives every bound that is used here.

namespace mersenne::cpu::HWY_NAMESPACE {

// For power < 1024.
HWY_INLINE Doubles power_of_two(u32 power) { return from_bits(Words::all(u64{1023 + power} << 52)); }

// The residue word of an integer x, |x| < 2^50, that stands for 2^(p+1).
HWY_INLINE Words doubled_power_word(const Doubles& x) { return bits_of(x + Doubles::all(kRounder - 2)); }

// Keeps |x| < q.
class OneDouble {
 public:
  static constexpr KernelSpec kSpec{"fp64-50", KernelFamily::Fp64, ResidueForm::DoubledPower, 0, 50};
  static constexpr double kCyclesPerVector = 2.8;

  static Ladder ladder(u64 exponent, u32 q_bits) { return doubled_power_ladder(exponent, q_bits + 48); }

  HWY_INLINE void start(const Candidates& candidates, u32 power) {
    q_ = to_doubles(candidates.bits(0, 50));
    inverse_ = Doubles::all(1) / q_;
    x_ = reduce(power_of_two(power));
  }

  template <bool kDouble>
  HWY_INLINE void square() {
    const Doubles factor = kDouble ? x_ + x_ : x_;
    const Doubles product = x_ * factor;
    const Doubles error = mul_sub(x_, factor, product);
    x_ = reduce(product) + error;
  }

  HWY_INLINE Words residue_word() const { return doubled_power_word(x_); }

 private:
  HWY_INLINE Doubles reduce(const Doubles& value) const {
    return neg_mul_add(round_product(value, inverse_), q_, value);
  }

  Doubles q_, inverse_, x_;
};

// x = a + b and q = q1 + q0, where a and q1 are multiples of a unit S: the power of two with
// 2^49 S <= q < 2^50 S. Keeps |a| <= 0.55 q and |b| <= S.
// kNarrow: S is so small that the products of the low parts are exact.
template <bool kNarrow>
class TwoDoubles {
 public:
  static constexpr KernelSpec kSpec{kNarrow ? "fp64-74" : "fp64-92", KernelFamily::Fp64,
                                    ResidueForm::DoubledPower, kNarrow ? 50 : 74, kNarrow ? 74 : 92};
  static constexpr double kCyclesPerVector = kNarrow ? 10.7 : 12;

  static Ladder ladder(u64 exponent, u32 q_bits) { return doubled_power_ladder(exponent, q_bits - 2); }

  HWY_INLINE void start(const Candidates& candidates, u32 power) {
    const Doubles high = to_doubles(candidates.bits(44, 52)) * Doubles::all(0x1p44);
    const Doubles low = to_doubles(candidates.bits(0, 44));
    const Doubles top_bit = from_bits(bits_of(high) & Words::all(u64{0x7ff} << 52));  // 2^49 S
    rounder_ = top_bit * Doubles::all(0x1p-49 * kRounder);
    biased_rounder_ = top_bit * Doubles::all(0x1p-49 * (kRounder + kQuotientBias));
    const Doubles q = high + low;
    inverse_ = Doubles::all(1) / q;
    q1_ = q + rounder_ - rounder_;
    q0_ = high - q1_ + low;
    a_ = power_of_two(power) + rounder_ - rounder_;
    b_ = power_of_two(power) - a_;
  }

  // mul_add(m, n, before - after) is exactly what rounding dropped from after = mul_add(m, n, before).
  template <bool kDouble>
  HWY_INLINE void square() {
    const Doubles a_factor = kDouble ? a_ + a_ : a_;
    const Doubles top = a_ * a_factor;
    const Doubles n1 = mul_add(top, inverse_, rounder_) - biased_rounder_;
    const Doubles t = neg_mul_add(n1, q1_, top) + mul_sub(a_, a_factor, top);

    const Doubles cross_factor = a_factor + a_factor;
    const Doubles u = mul_add(cross_factor, b_, t);
    const Doubles u_error = mul_add(cross_factor, b_, t - u);
    const Doubles v = neg_mul_add(n1, q0_, u);
    const Doubles errors = neg_mul_add(n1, q0_, u - v) + u_error;
    const Doubles n0 = round_product(v, inverse_);

    const Doubles b_factor = kDouble ? b_ + b_ : b_;
    if constexpr (kNarrow) {
      const Doubles low = neg_mul_add(n0, q0_, mul_add(b_, b_factor, errors));
      const Doubles g = neg_mul_add(n0, q1_, v) + rounder_;
      const Doubles z = g + low;
      a_ = z - rounder_;
      b_ = g - z + low;
    } else {
      const Doubles g = errors + rounder_;
      const Doubles w = mul_add(b_, b_factor, g);
      const Doubles w_error = mul_add(b_, b_factor, g - w);
      const Doubles y = neg_mul_add(n0, q1_, v) + w;
      const Doubles z = neg_mul_add(n0, q0_, y);
      a_ = z - rounder_;
      b_ = neg_mul_add(n0, q0_, y - z) + w_error;
    }
  }

  HWY_INLINE Words residue_word() const {
    const Doubles coarse = Doubles::all(kRounder * 0x1p42);  // multiples of 2^42 add nothing to the word
    return doubled_power_word(a_ - (a_ + coarse - coarse) + b_);
  }

 private:
  // n1 falls short by this many S, so that t outweighs what is added to it, and t - u and u - v are exact.
  static constexpr double kQuotientBias = 6;

  Doubles q1_, q0_, inverse_, a_, b_;
  Doubles rounder_, biased_rounder_;  // round to a multiple of S
};

}  // namespace mersenne::cpu::HWY_NAMESPACE
