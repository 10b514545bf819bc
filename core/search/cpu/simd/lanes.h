// Several vectors that move in step, so that arithmetic reads like scalar code. A squaring is one long chain
// of dependent operations; only interleaving a few of them keeps a core's pipes full.

namespace mersenne::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr u32 kLanes = hn::MaxLanes(hn::ScalableTag<u64>());
inline constexpr u32 kWays = HWY_TARGET == HWY_AVX2 ? 3 : 4;  // AVX2 has only 16 registers
inline constexpr u32 kGroupSize = kWays * kLanes;
static_assert(kGroupSize <= kSlack);

#define MERSENNE_EACH_WAY(type, expression)                                           \
  type result;                                                                        \
  _Pragma("GCC unroll 8") for (u32 i = 0; i < kWays; ++i) result.way[i] = expression; \
  return result

template <class T>
struct Group {
  using Tag = hn::ScalableTag<T>;

  hn::Vec<Tag> way[kWays];

  // GCC would copy the array in 16-byte pieces through memory.
  Group() = default;
  HWY_INLINE Group(const Group& other) { *this = other; }
  HWY_INLINE Group& operator=(const Group& other) {  // NOLINT(bugprone-unhandled-self-assignment)
#pragma GCC unroll 8
    for (u32 i = 0; i < kWays; ++i) way[i] = other.way[i];
    return *this;
  }

  static HWY_INLINE Group all(T value) { MERSENNE_EACH_WAY(Group, hn::Set(Tag(), value)); }
};

using Doubles = Group<double>;
using Words = Group<u64>;

HWY_INLINE Doubles operator+(const Doubles& a, const Doubles& b) {
  MERSENNE_EACH_WAY(Doubles, hn::Add(a.way[i], b.way[i]));
}
HWY_INLINE Doubles operator-(const Doubles& a, const Doubles& b) {
  MERSENNE_EACH_WAY(Doubles, hn::Sub(a.way[i], b.way[i]));
}
HWY_INLINE Doubles operator*(const Doubles& a, const Doubles& b) {
  MERSENNE_EACH_WAY(Doubles, hn::Mul(a.way[i], b.way[i]));
}
HWY_INLINE Doubles operator/(const Doubles& a, const Doubles& b) {
  MERSENNE_EACH_WAY(Doubles, hn::Div(a.way[i], b.way[i]));
}

// a * b + c, a * b - c and c - a * b. They round once if HWY_NATIVE_FMA.
HWY_INLINE Doubles mul_add(const Doubles& a, const Doubles& b, const Doubles& c) {
  MERSENNE_EACH_WAY(Doubles, hn::MulAdd(a.way[i], b.way[i], c.way[i]));
}
HWY_INLINE Doubles mul_sub(const Doubles& a, const Doubles& b, const Doubles& c) {
  MERSENNE_EACH_WAY(Doubles, hn::MulSub(a.way[i], b.way[i], c.way[i]));
}
HWY_INLINE Doubles neg_mul_add(const Doubles& a, const Doubles& b, const Doubles& c) {
  MERSENNE_EACH_WAY(Doubles, hn::NegMulAdd(a.way[i], b.way[i], c.way[i]));
}

HWY_INLINE Words operator+(const Words& a, const Words& b) {
  MERSENNE_EACH_WAY(Words, hn::Add(a.way[i], b.way[i]));
}
HWY_INLINE Words operator-(const Words& a, const Words& b) {
  MERSENNE_EACH_WAY(Words, hn::Sub(a.way[i], b.way[i]));
}
HWY_INLINE Words operator&(const Words& a, const Words& b) {
  MERSENNE_EACH_WAY(Words, hn::And(a.way[i], b.way[i]));
}
HWY_INLINE Words operator|(const Words& a, const Words& b) {
  MERSENNE_EACH_WAY(Words, hn::Or(a.way[i], b.way[i]));
}
HWY_INLINE Words operator^(const Words& a, const Words& b) {
  MERSENNE_EACH_WAY(Words, hn::Xor(a.way[i], b.way[i]));
}
HWY_INLINE Words operator<<(const Words& a, int bits) {
  MERSENNE_EACH_WAY(Words, hn::ShiftLeftSame(a.way[i], bits));
}
HWY_INLINE Words operator>>(const Words& a, int bits) {
  MERSENNE_EACH_WAY(Words, hn::ShiftRightSame(a.way[i], bits));
}

// The full product of the low 32 bits of each.
HWY_INLINE Words mul32(const Words& a, const Words& b) {
#if HWY_TARGET == HWY_SCALAR
  const hn::ScalableTag<u32> halves;
#else
  const hn::Repartition<u32, Words::Tag> halves;
#endif
  MERSENNE_EACH_WAY(Words, hn::MulEven(hn::BitCast(halves, a.way[i]), hn::BitCast(halves, b.way[i])));
}

#if HWY_TARGET == HWY_AVX3
// sum + the low or the high 52 bits of the product of the low 52 bits of each. Highway 1.0 has no IFMA, and
// the intrinsic would need a target of its own.
template <bool kHigh>
HWY_INLINE hn::Vec<Words::Tag> mul52_add(hn::Vec<Words::Tag> a, hn::Vec<Words::Tag> b,
                                         hn::Vec<Words::Tag> sum) {
  if constexpr (kHigh) {
    asm("vpmadd52huq %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
  } else {
    asm("vpmadd52luq %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
  }
  return sum;
}
HWY_INLINE Words mul52_low_add(const Words& a, const Words& b, const Words& sum) {
  MERSENNE_EACH_WAY(Words, mul52_add<false>(a.way[i], b.way[i], sum.way[i]));
}
HWY_INLINE Words mul52_high_add(const Words& a, const Words& b, const Words& sum) {
  MERSENNE_EACH_WAY(Words, mul52_add<true>(a.way[i], b.way[i], sum.way[i]));
}
#endif

HWY_INLINE Words bits_of(const Doubles& a) { MERSENNE_EACH_WAY(Words, hn::BitCast(Words::Tag(), a.way[i])); }
HWY_INLINE Doubles from_bits(const Words& a) {
  MERSENNE_EACH_WAY(Doubles, hn::BitCast(Doubles::Tag(), a.way[i]));
}

// For a < 2^52.
HWY_INLINE Doubles to_doubles(const Words& a) {
  const Doubles offset = Doubles::all(0x1p52);
  return from_bits(a | bits_of(offset)) - offset;
}

// Adding this to a value below 2^51 rounds it to an integer, and leaves that in the sum's low bits.
inline constexpr double kRounder = 0x1.8p52;

// The integer nearest to a * b, for |a * b| < 2^51.
HWY_INLINE Doubles round_product(const Doubles& a, const Doubles& b) {
  return mul_add(a, b, Doubles::all(kRounder)) - Doubles::all(kRounder);
}

HWY_INLINE Words load_words(const u32* from) {
  MERSENNE_EACH_WAY(Words,
                    hn::PromoteTo(Words::Tag(), hn::LoadU(hn::Rebind<u32, Words::Tag>(), from + i * kLanes)));
}
HWY_INLINE Doubles load(const double* from) {
  MERSENNE_EACH_WAY(Doubles, hn::LoadU(Doubles::Tag(), from + i * kLanes));
}

template <class T>
HWY_INLINE void store(const Group<T>& a, T* to) {
  for (u32 i = 0; i < kWays; ++i) hn::StoreU(a.way[i], hn::ScalableTag<T>(), to + i * kLanes);
}

HWY_INLINE bool any_zero(const Words& a) {
  const Words::Tag tag;
  auto zero = hn::Eq(a.way[0], hn::Zero(tag));
  for (u32 i = 1; i < kWays; ++i) zero = hn::Or(zero, hn::Eq(a.way[i], hn::Zero(tag)));
  return !hn::AllFalse(tag, zero);
}

#undef MERSENNE_EACH_WAY

}  // namespace mersenne::cpu::HWY_NAMESPACE
