// The column pass: the end of one product and the start of the next. For a block of columns it finishes the
// inverse transform, unweights, rounds and carries, then weights and transforms again.
//
// Carries are short, as in kernels/squaring/carries.h, which has their bounds: a point's carry
// depends on its own two words, and what it makes overflow in the next point stays in that one's high word.

namespace mersenne::cpu::HWY_NAMESPACE::squaring {

// Moves a block between its own buffer, where lanes are columns, and the groups, where lanes are rows.
template <bool kToGroups>
HWY_NOINLINE void exchange_block(const SimdPlan& plan, double* points, u32 block, double* buffer) {
  const u32* position = plan.positions.data();
  const Complex* coarse = &plan.coarse_roots[size_t{block} * plan.rows];
  const double* fine = plan.fine_offsets.data();
  const size_t stride = plan.group_stride();
  double* tile = points + size_t{block} * kLanes * kPointDoubles;
  for (u32 groups = plan.rows / kLanes; groups > 0; --groups) {
    Vector re[kLanes], im[kLanes];
    MERSENNE_UNROLL for (u32 i = 0; i < kLanes; ++i) {
      const Points x = kToGroups ? load(buffer + position[i] * kPointDoubles) *
                                       nudged(all(coarse[i]), load(fine + i * kPointDoubles))
                                 : load(tile + i * kPointDoubles);
      re[i] = x.re;
      im[i] = x.im;
    }
    transpose(re);
    transpose(im);
    MERSENNE_UNROLL for (u32 i = 0; i < kLanes; ++i) {
      if (kToGroups) {
        store({re[i], im[i]}, tile + i * kPointDoubles);
      } else {
        store(swapped_if<true>(Points{im[i], re[i]} * nudged(all(coarse[i]), load(fine + i * kPointDoubles))),
              buffer + position[i] * kPointDoubles);
      }
    }
    position += kLanes;
    coarse += kLanes;
    fine += kLanes * kPointDoubles;
    tile += stride;
  }
}

inline constexpr double kRounder = 0x1.8p52;  // a sum with it has no bits below 1

HWY_INLINE Vector round_product(Vector a, Vector b) {
  return hn::Sub(hn::MulAdd(a, b, all(kRounder)), all(kRounder));
}

// A word's weight and its size both follow from the product of its row's weight and its column's. Weights
// differ by a factor of 2^(1 / N) at least, far more than their error, so comparing them is exact.
class WordShapes {
 public:
  struct Word {
    Vector weight, inverse_weight, base, inverse_base;
    Mask stays;  // the weight is the whole product, and not its half

    // Leaves a balanced digit, and gives the carry.
    HWY_INLINE Vector split_off_carry(Vector& digit) const {
      const Vector carry = round_product(digit, inverse_base);
      digit = hn::NegMulAdd(carry, base, digit);
      return carry;
    }
  };

  explicit WordShapes(const SimdPlan& plan)
      : wraps_from_(all(std::exp2(1 - 0.5 / plan.words()))),
        long_below_(all(std::exp2((static_cast<double>(plan.bits % plan.words()) - 0.5) / plan.words()))),
        short_base_(all(static_cast<double>(u64{1} << plan.bits / plan.words()))),
        short_inverse_(hn::Div(all(1.0), short_base_)) {}

  HWY_INLINE Word of(const Weight& row, const Points& column) const {
    const Vector product = hn::Mul(all(row.forward), column.re),
                 inverse = hn::Mul(all(row.inverse), column.im);
    const auto stays = hn::Lt(product, wraps_from_);
    const Vector weight = hn::IfThenElse(stays, product, hn::Mul(product, all(0.5)));
    const auto is_long = hn::Lt(weight, long_below_);
    return {weight, hn::IfThenElse(stays, inverse, hn::Add(inverse, inverse)),
            hn::IfThenElse(is_long, hn::Add(short_base_, short_base_), short_base_),
            hn::IfThenElse(is_long, hn::Mul(short_inverse_, all(0.5)), short_inverse_), stays};
  }

 private:
  Vector wraps_from_, long_below_, short_base_, short_inverse_;
};

// What a block holds: a weighted product, a sum of digits, or digits that lack only the carries into lane 0.
enum class Holds { Product, Sum, Digits };
template <Holds kHolds>
using CarriesOf = std::conditional_t<kHolds == Holds::Digits, const double, double>*;

// `carries` are those into lane 0 of each row. Unless the block holds digits, its own take their places.
template <Holds kHolds, bool kWeighs, bool kSumsCarries>
HWY_NOINLINE void carry_rows(const SimdPlan& plan, const WordShapes& shapes_in_memory, const CarryStep& step,
                             u32 block, double* buffer, CarriesOf<kHolds> carries, ColumnPart& part) {
  const WordShapes shapes = shapes_in_memory;
  const Points low_columns = load(&plan.column_weights[2 * block * kPointDoubles]);
  const Points high_columns = load(&plan.column_weights[(2 * block + 1) * kPointDoubles]);
  const auto lane_0 = hn::FirstN(Tag(), 1);
  i64 lanes_before[kLanes];
  for (u32 lane = 0; lane < kLanes; ++lane) lanes_before[lane] = (lane + kLanes - 1) % kLanes;
  const auto rotation = hn::SetTableIndices(Tag(), lanes_before);
  const Vector multiplier = all(step.multiplier);
  const Vector subtrahend =
      hn::IfThenElseZero(hn::Eq(hn::Iota(Tag(), block * kLanes), all(step.column)), all(step.subtrahend));
  const u32 rows = plan.rows, stepped_row = step.row;
  const Weight* const row_weights = plan.row_weights.data();
  const CheckWeight* const check_weights = plan.row_check_weights.data();

  Vector worst = hn::Zero(Tag());
  BlockSum carry_sum;
  for (u32 row = 0; row < rows; ++row, buffer += kPointDoubles) {
    const WordShapes::Word low = shapes.of(row_weights[row], low_columns),
                           high = shapes.of(row_weights[row], high_columns);
    Points x = load(buffer);
    Vector incoming = hn::IfThenElseZero(lane_0, all(carries[row]));
    Vector into_high = hn::Zero(Tag());
    if constexpr (kHolds == Holds::Product) {
      const Points rounded{round_product(x.re, low.inverse_weight), round_product(x.im, high.inverse_weight)};
      worst = hn::Max(worst, hn::Max(hn::Abs(hn::MulSub(x.re, low.inverse_weight, rounded.re)),
                                     hn::Abs(hn::MulSub(x.im, high.inverse_weight, rounded.im))));
      x.re = hn::Mul(rounded.re, multiplier);
      if (HWY_UNLIKELY(row == stepped_row)) x.re = hn::Sub(x.re, subtrahend);
      into_high = low.split_off_carry(x.re);
      x.im = hn::MulAdd(rounded.im, multiplier, into_high);
    } else if constexpr (kHolds == Holds::Sum) {
      into_high = low.split_off_carry(x.re);
      x.im = hn::Add(x.im, into_high);
    }
    if constexpr (kHolds != Holds::Digits) {
      const Vector outgoing = hn::TableLookupLanes(high.split_off_carry(x.im), rotation);
      incoming = hn::IfThenElse(lane_0, all(carries[row]), outgoing);
      carries[row] = hn::GetLane(outgoing);
    }
    x.re = hn::Add(x.re, incoming);
    const Vector overflow = low.split_off_carry(x.re);
    x.im = hn::Add(x.im, overflow);
    if constexpr (kSumsCarries)
      carry_sum.add({incoming, hn::Add(into_high, overflow)}, check_weights[row], low.stays, high.stays);
    store(kWeighs ? Points{hn::Mul(x.re, low.weight), hn::Mul(x.im, high.weight)} : x, buffer);
  }
  part.roundoff = std::max(part.roundoff, hn::GetLane(hn::MaxOfLanes(Tag(), worst)));
  if constexpr (kSumsCarries) part.carry_sum += carry_sum.total(plan, block);
}

template <Holds kHolds, bool kWeighs>
void carry_block(const SimdPlan& plan, const WordShapes& shapes, const ColumnJob& job, u32 block,
                 double* buffer, CarriesOf<kHolds> carries, ColumnPart& part) {
  const auto carry =
      job.sums_carries ? carry_rows<kHolds, kWeighs, true> : carry_rows<kHolds, kWeighs, false>;
  carry(plan, shapes, job.step, block, buffer, carries, part);
}

using DigitTag = hn::Rebind<i32, Tag>;

HWY_INLINE Vector load_digits(const i32* from) { return hn::PromoteTo(Tag(), hn::LoadU(DigitTag(), from)); }

double sum_words(const SimdPlan& plan, const i32* words, u32 first, u32 end) {
  const WordShapes shapes(plan);
  double total = 0;
  words += size_t{first} * plan.rows * kPointDoubles;
  for (u32 block = first; block < end; ++block) {
    const Points low_columns = load(&plan.column_weights[2 * block * kPointDoubles]);
    const Points high_columns = load(&plan.column_weights[(2 * block + 1) * kPointDoubles]);
    BlockSum sum;
    for (u32 row = 0; row < plan.rows; ++row, words += kPointDoubles) {
      sum.add({load_digits(words), load_digits(words + kLanes)}, plan.row_check_weights[row],
              shapes.of(plan.row_weights[row], low_columns).stays,
              shapes.of(plan.row_weights[row], high_columns).stays);
    }
    total += sum.total(plan, block);
  }
  return total;
}

void load_words(const SimdPlan& plan, const ColumnJob& job, u32 block, double* buffer) {
  const size_t size = plan.rows * kPointDoubles;
  for (size_t at = 0; at < size; at += kLanes) {
    Vector digits = load_digits(job.from_words + block * size + at);
    if (job.addend != nullptr)
      digits = hn::MulAdd(load_digits(job.addend + block * size + at), all(job.sign), digits);
    hn::Store(digits, Tag(), buffer + at);
  }
}

void put_block(const SimdPlan& plan, const ColumnJob& job, u32 block, double* buffer, Prefetcher& ahead) {
  if (job.to_words == nullptr) {
    transform<false>(plan.column_stages, buffer, ahead);
    return exchange_block<true>(plan, job.points, block, buffer);
  }
  const size_t size = plan.rows * kPointDoubles;
  for (size_t at = 0; at < size; at += kLanes)
    hn::StoreU(hn::DemoteTo(DigitTag(), hn::Load(Tag(), buffer + at)), DigitTag(),
               job.to_words + block * size + at);
}

void begin_columns(const SimdPlan& plan, const ColumnJob& job, u32 first, u32 end, ColumnPart& part) {
  const WordShapes shapes(plan);
  std::ranges::fill(part.carries, 0);
  part.carry_sum = 0;
  double* const carries = &part.carries[1];
  for (u32 block = first; block < end; ++block) {
    constexpr size_t kTileDoubles = kLanes * kPointDoubles;
    Prefetcher ahead;
    if (needs_prefetching(plan) && job.points != nullptr && block + 1 < end)
      ahead = {job.points + (block + 1) * kTileDoubles, kTileDoubles, plan.rows / kLanes,
               plan.group_stride()};
    double* const buffer = (block == first ? part.first_block : part.block).data();
    const bool weighs = block != first && job.to_words == nullptr;
    if (job.from_words == nullptr) {
      exchange_block<false>(plan, job.points, block, buffer);
      transform<true>(plan.column_stages, buffer, ahead);
      const auto carry = weighs ? carry_block<Holds::Product, true> : carry_block<Holds::Product, false>;
      carry(plan, shapes, job, block, buffer, carries, part);
    } else {
      load_words(plan, job, block, buffer);
      if (job.addend != nullptr) {
        carry_block<Holds::Sum, false>(plan, shapes, job, block, buffer, carries, part);
      } else if (weighs) {
        carry_block<Holds::Digits, true>(plan, shapes, job, block, buffer, carries, part);
      }
    }
    if (block != first) put_block(plan, job, block, buffer, ahead);
  }
  part.carries.front() =
      part.carries.back();  // a row's end carries into the next row, and the last into the first
}

void end_columns(const SimdPlan& plan, const ColumnJob& job, u32 first, const double* carries,
                 ColumnPart& part) {
  const auto carry =
      job.to_words == nullptr ? carry_block<Holds::Digits, true> : carry_block<Holds::Digits, false>;
  carry(plan, WordShapes(plan), job, first, part.first_block.data(), carries, part);
  Prefetcher none;
  put_block(plan, job, first, part.first_block.data(), none);
}

}  // namespace mersenne::cpu::HWY_NAMESPACE::squaring
