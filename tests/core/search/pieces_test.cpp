#include "core/search/pieces.h"

#include <gtest/gtest.h>

#include <array>

#include "core/base/errors.h"
#include "core/math/k_range.h"

namespace mersenne {
namespace {

constexpr std::array<KernelSpec, 3> kSomeKernels{{
    {"narrow", KernelFamily::Fp64, ResidueForm::DoubledPower, 30, 40},
    {"small", KernelFamily::Montgomery, ResidueForm::InversePower, 0, 35},
    {"large", KernelFamily::Montgomery, ResidueForm::InversePower, 35, 96},
}};

// Each piece as "kernel:first k/sieve limit".
std::string cut(const WorkUnit& unit, u32 sieve_limit) {
  std::string text;
  u64 next_offset = 0;
  for (const Piece& piece : cut_into_pieces(unit, kSomeKernels, [&](auto&&...) {
         return SievePlan{4, sieve_limit};
       })) {
    EXPECT_EQ(piece.offset, next_offset);
    next_offset += piece.count;
    text += std::string(piece.kernel->name) + ":" + (unit.spans[0].k_first + piece.offset).to_string() + "/" +
            std::to_string(piece.sieve_limit) + " ";
  }
  EXPECT_EQ(next_offset, unit.spans[0].count);
  return text;
}

TEST(Pieces, ChangeKernelAtTheFirstCandidatePastItsRange) {
  WorkUnit unit{.spans = {{100043, 1, 10000000}}};
  EXPECT_EQ(cut(unit, 100), "small:1/100 narrow:5367/100 large:5495196/100 ");
  unit.family = KernelFamily::Montgomery;
  EXPECT_EQ(cut(unit, 100), "small:1/100 large:171725/100 ");
  unit.kernel = kSomeKernels.data();
  EXPECT_EQ(cut(unit, 100), "small:1/100 narrow:5367/100 large:5495196/100 ");
}

TEST(Pieces, KeepTheSieveBelowEveryCandidate) {
  const WorkUnit unit{.spans = {{100043, 1, 1000}}};
  EXPECT_EQ(cut(unit, 200086), "small:1/200086 ");
  EXPECT_EQ(cut(unit, 200087), "small:1/200086 small:2/200087 ");
  EXPECT_EQ(cut(unit, 1000000), "small:1/200086 small:5/1000000 ");
}

TEST(Pieces, RefuseCandidatesThatNoKernelTakes) {
  EXPECT_THROW(cut({.spans = {{137, last_k_below(137, 96), 2}}}, 100), Fault);
}

TEST(KRange, HoldsExactlyTheCandidatesOfItsBitLevels) {
  EXPECT_EQ(k_range_of_bits(11, 0, 5), (KRange{1, 1}));
  EXPECT_EQ(k_range_of_bits(11, 5, 7), (KRange{2, 5}));
  EXPECT_TRUE(k_range_of_bits(138000001, 0, 20).empty());
  for (unsigned bits = 30; bits < kCandidateBits; ++bits) {
    const KRange range = k_range_of_bits(138000001, bits, bits + 1);
    EXPECT_EQ(candidate_at(138000001, range.first - 1).bit_width(), bits);
    EXPECT_EQ(candidate_at(138000001, range.first).bit_width(), bits + 1);
    EXPECT_EQ(candidate_at(138000001, range.last).bit_width(), bits + 1);
  }
}

}  // namespace
}  // namespace mersenne
