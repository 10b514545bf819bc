// The GPU kernels' arithmetic, compiled as host C++, against GMP. q need not be a candidate here, so the
// tests can stand on the very ends of each range and on the extremes of each limb.
#include <gtest/gtest.h>

#include <random>

#include "core/search/check/residues.h"
#include "kernels/search/candidate.h"
#include "kernels/search/fp64.h"
#include "kernels/search/kernel_table.h"
#include "kernels/search/word_inverse.h"

// NOLINTBEGIN(bugprone-macro-parentheses, readability-duplicate-include)
namespace fp64_50 {
#include "kernels/search/fp64_single.h"
#include "kernels/search/power.h"
}  // namespace fp64_50
namespace fp64_62 {
#include "kernels/search/fp64_word.h"
#include "kernels/search/power.h"
}  // namespace fp64_62
namespace fp64_68 {
#define HYBRID_SMALL_Q true
#include "kernels/search/fp64_hybrid.h"
#include "kernels/search/power.h"
#undef HYBRID_SMALL_Q
}  // namespace fp64_68
namespace fp64_82 {
#define HYBRID_SMALL_Q false
#include "kernels/search/fp64_hybrid.h"
#include "kernels/search/power.h"
}  // namespace fp64_82
namespace fp64_92 {
#include "kernels/search/fp64_pair.h"
#include "kernels/search/power.h"
}  // namespace fp64_92
namespace montgomery_57 {
#define LIMBS 2
#include "kernels/search/montgomery_lazy.h"
#include "kernels/search/power.h"
#undef LIMBS
}  // namespace montgomery_57
namespace montgomery_63 {
#include "kernels/search/montgomery_pair.h"
#include "kernels/search/power.h"
}  // namespace montgomery_63
namespace montgomery_87 {
#define LIMBS 3
#include "kernels/search/montgomery_lazy.h"
#include "kernels/search/power.h"
}  // namespace montgomery_87
namespace montgomery_96 {
#include "kernels/search/montgomery_full.h"
#include "kernels/search/power.h"
}  // namespace montgomery_96
// NOLINTEND(bugprone-macro-parentheses, readability-duplicate-include)

namespace mersenne {
namespace {

// In the order of kSearchKernels.
constexpr std::array kPowerings{
    fp64_50::power_batch,       fp64_62::power_batch,       fp64_68::power_batch,
    fp64_82::power_batch,       fp64_92::power_batch,       montgomery_57::power_batch,
    montgomery_63::power_batch, montgomery_87::power_batch, montgomery_96::power_batch};
static_assert(kPowerings.size() == kSearchKernels.size());

class Arithmetic : public testing::TestWithParam<size_t> {
 protected:
  const KernelSpec& spec() const { return kSearchKernels[GetParam()].spec; }

  // The ladder is the one for a job whose first candidate has `first_bits` bits.
  bool agrees_with_gmp(u64 exponent, u128 q, unsigned first_bits) const {
    std::array<Candidate, POWER_BATCH> candidates{};
    candidates.fill(make_candidate(static_cast<u64>(q), static_cast<u32>(q >> 64)));
    std::array<u32, POWER_BATCH> words{};
    kPowerings[GetParam()](kSearchKernels[GetParam()].ladder(exponent, first_bits), candidates.data(),
                           words.data());
    return word_fits_residue(words[0], exact_residue(spec().form, exponent, q), q) &&
           words.back() == words[0];
  }

  // Random bits, with runs of ones and zeros that put limbs, split anywhere, at their extremes.
  u128 modulus_of(unsigned bits) {
    u128 q = u128{random_()} << 64 | random_();
    for (u64 runs = random_() % 4; runs > 0; --runs) {
      const u128 run = ((u128{1} << random_() % bits) - 1) << (random_() % 2 * (random_() % bits));
      q = random_() % 2 == 0 ? q | run : q & ~run;
    }
    return (q & ((u128{1} << bits) - 1)) | u128{1} << (bits - 1) | 1;
  }

  // Odd, of any length, and often nearly all doublings, which is the hardest case for every bound.
  u64 any_exponent() {
    const u64 bits = random_() % 2 == 0 ? random_() : ~(random_() & random_() & random_());
    return std::max<u64>(13, bits >> (1 + random_() % 60) | 1);
  }

  std::mt19937_64 random_{GetParam()};
};

TEST_P(Arithmetic, MatchesGmpAtEveryBitLength) {
  for (unsigned bits = spec().low_bits + 1; bits <= spec().high_bits; ++bits) {
    for (int i = 0; i < 1000; ++i) {
      const u64 exponent = any_exponent();
      const u128 q = modulus_of(bits);
      const auto first_bits = static_cast<unsigned>(bits - random_() % (bits - spec().low_bits));
      ASSERT_TRUE(agrees_with_gmp(exponent, q, first_bits)) << "p " << exponent << ", q " << UInt256(q);
    }
  }
}

TEST_P(Arithmetic, MatchesGmpAtTheEndsOfItsRangeAndOfEachWord) {
  for (const unsigned edge : {spec().low_bits, spec().high_bits, 32U, 50U, 64U}) {
    for (int i = 0; i < 10000; ++i) {
      const u128 distance = modulus_of(1 + random_() % (edge - 2));
      for (const u128 q : {(u128{1} << edge) - distance, (u128{1} << edge) + distance}) {
        const unsigned bits = UInt256(q).bit_width();
        if (!spec().reaches(bits)) continue;
        const u64 exponent = any_exponent();
        ASSERT_TRUE(agrees_with_gmp(exponent, q, bits)) << "p " << exponent << ", q " << UInt256(q);
      }
    }
  }
}

// 2^n - 1 divides 2^p - 1 whenever n divides p. A divisor must give the word 0, not one that is q away.
TEST_P(Arithmetic, GivesZeroForDivisors) {
  for (unsigned bits = (spec().low_bits + 1) | 1; bits <= spec().high_bits; bits += 2) {
    for (int i = 0; i < 50; ++i) {
      const u64 exponent = bits * (any_exponent() >> 7 | 3);
      const u128 q = (u128{1} << bits) - 1;
      ASSERT_EQ(exact_residue(spec().form, exponent, q), 0);
      ASSERT_TRUE(agrees_with_gmp(exponent, q, bits)) << "p " << exponent << ", q " << UInt256(q);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Kernels, Arithmetic, testing::Range<size_t>(0, kSearchKernels.size()),
                         [](const auto& kernel) {
                           return std::string(kSearchKernels[kernel.param].spec.name);
                         });

}  // namespace
}  // namespace mersenne
