#include "gpu/squaring/known_sums.h"

#include <atomic>

#include "core/squaring/exact_check.h"
#include "core/squaring/words.h"
#include "gpu/squaring/host_parts.h"
#include "kernels/squaring/fp64/layout.h"
#include "kernels/squaring/integer/layout.h"

namespace mersenne::gpu {

KnownSums::KnownSums(const TransformPlan& plan, unsigned register_count)
    : registers(register_count),
      bits_(plan.bits),
      words_(plan.words()),
      root_(check_root(words_)),
      carry_factor_(check_residue(1 - i64{check_power(root_, bits_)})) {}

u32 KnownSums::weight_of_word(u64 word) const {
  return check_power(root_, weight_fraction(bits_, words_, word));
}

// Within a block, a word's weight is the first word's times that of its distance, halved where their
// fractions pass N. The sums double the others instead.
template <class Pair>
u32 KnownSums::sum_of(std::span<const Pair> words) const {
  constexpr size_t kBlock = 512;  // pairs; it divides every part, and is no longer than any transform
  std::array<i32, 2 * kBlock> factors{};
  std::array<u32, 2 * kBlock> rooms{};
  const u32 step = weight_of_word(1), half = kCheckPrime / 2 + 1;
  const auto step_fraction = static_cast<u32>(weight_fraction(bits_, words_, 1));
  for (u32 n = 0, factor = 1, fraction = 0; n < factors.size(); ++n) {
    factors[n] = static_cast<i32>(factor);
    rooms[n] = words_ - fraction;
    const bool wraps = step_fraction >= rooms[n];
    factor = check_product(factor, wraps ? check_product(step, half) : step);
    fraction += step_fraction - (wraps ? words_ : 0);
  }
  std::atomic<u64> total = 0;
  in_host_parts(words.size(), [&](size_t first, size_t end) {
    for (; first < end; first += kBlock) {
      const auto fraction = static_cast<u32>(weight_fraction(bits_, words_, 2 * first));
      __int128 sum = 0;
      const auto add_word = [&](i64 digit, size_t n) {
        sum += __int128{digit} * (i64{factors[n]} << (fraction < rooms[n]));
      };
      for (size_t n = 0; n < std::min(kBlock, end - first); ++n) {
        add_word(words[first + n].low, 2 * n);
        add_word(words[first + n].high, 2 * n + 1);
      }
      total += check_product(check_residue(static_cast<i64>(sum % kCheckPrime)), weight_of_word(2 * first));
    }
  });
  return check_product(static_cast<u32>(total % kCheckPrime), half);
}

template u32 KnownSums::sum_of(std::span<const WordPair>) const;
template u32 KnownSums::sum_of(std::span<const LongWordPair>) const;

void KnownSums::load(unsigned source, ReportedSums sums) {
  require(sums.digits == registers[source]);
  points = sums.digits;
}

void KnownSums::multiply(std::optional<u32> factor) {
  points = points && factor ? std::optional(check_product(*points, *factor)) : std::nullopt;
}

void KnownSums::require_carried(i64 before, ReportedSums sums) {
  require(sums.digits == check_residue(before + check_product(carry_factor_, sums.carries)));
}

void KnownSums::carry(const SquaringStep& step, ReportedSums sums) {
  if (points) {
    i64 before = i64{*points} * step.multiplier;
    if (step.subtracted_bit) {
      const auto [word, bit] = place_of_bit(bits_, words_, *step.subtracted_bit);
      before -= check_product(weight_of_word(word), check_residue(i64{1} << bit));
    }
    require_carried(before, sums);
  }
  points = sums.digits;
}

void KnownSums::add(unsigned target, unsigned source, i32 sign, ReportedSums sums) {
  require_carried(registers[target] + i64{sign} * registers[source], sums);
  registers[target] = sums.digits;
}

void KnownSums::correlate(const Correlation& asked) {
  for (u32 t = 0; t < correlations.size(); ++t) {
    i64 sum = 0;
    for (u32 i = 0; i < asked.terms; ++i) {
      const u32 value = (asked.start + i + t) % asked.period;
      const u32 coefficient = std::max(i, asked.centre) - std::min(i, asked.centre);
      if (value < asked.count)
        sum += check_product(spectra[asked.coefficients + coefficient], spectra[asked.values + value]);
    }
    correlations[t] = check_residue(sum);
  }
}

}  // namespace mersenne::gpu
