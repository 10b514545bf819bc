// Every instruction set that this machine has: each kernel against GMP, and the sieve against a plain one.
#include "core/search/cpu/instruction_set.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "core/base/big_integer.h"
#include "core/math/k_range.h"
#include "core/search/check/plain_sieve.h"
#include "core/search/check/residues.h"
#include "core/search/check/result_check.h"
#include "core/search/cpu/cpu_engine.h"
#include "core/search/cpu/piece_search.h"

namespace mersenne::cpu {

// GoogleTest names a test's parameter with this.
void PrintTo(const InstructionSet* set, std::ostream* out) { *out << set->name; }

namespace {

class CpuInstructions : public testing::TestWithParam<const InstructionSet*> {
 protected:
  u128 random_bits(unsigned bits) { return (u128{random_()} << 64 | random_()) >> (128 - bits); }

  u64 random_prime(unsigned bits) {
    mpz_class prime = to_mpz(std::max<u128>(kSmallestTunedExponent - 1, random_bits(bits)));
    mpz_nextprime(prime.get_mpz_t(), prime.get_mpz_t());
    return to_uint256(prime).low64();
  }

  static void expect_residues(const PoweringKernel& kernel, u64 exponent, u128 first_q,
                              std::vector<u32> offsets) {
    const size_t count = offsets.size();
    offsets.resize(count + kSlack, ~u32{0});
    std::vector<BatchMatch> matches(count);
    ASSERT_EQ(kernel.power({exponent, first_q, {offsets.data(), count}, 0}, matches.data()), count);
    for (size_t i = 0; i < count; ++i) {
      const UInt256 q = first_q + u128{offsets[i]} * 2 * exponent;
      ASSERT_EQ(matches[i].index, i);
      ASSERT_TRUE(word_fits_residue(matches[i].residue_word, exact_residue(kernel.spec.form, exponent, q), q))
          << kernel.spec.name << ", p = " << exponent << ", q = " << q;
    }
  }

  // Sieves a class in segments of the given sizes.
  static void expect_plain_sieve(u64 exponent, u128 first_k, u32 wheel, u32 first_offset, u32 limit,
                                 const std::vector<u32>& sizes) {
    SCOPED_TRACE(testing::Message() << "p = " << exponent << ", wheel " << wheel << ", limit " << limit);
    while (!is_searched_class(exponent, first_k + first_offset, wheel)) ++first_k;
    const SieveLoops& loops = GetParam()->sieve;
    const auto state = std::make_unique<SieveState>();
    state->choose_primes(exponent, wheel, limit);
    loops.start_piece(*state, exponent, first_k, wheel);
    loops.start_class(*state, first_offset);
    const u32 total = std::reduce(sizes.begin(), sizes.end());
    const std::vector<u8> alive = plain_sieve(exponent, first_k + first_offset, wheel, total, limit);
    u32 done = 0;
    for (const u32 size : sizes) {
      loops.sieve_segment(*state, size, done + size == total);
      std::vector<u32> listed(size + kSlack), expected;
      listed.resize(
          loops.list_survivors({state->struck.data(), (size + 63) / 64}, first_offset, wheel, listed.data()));
      for (u32 i = 0; i < size; ++i) {
        if (alive[done + i]) expected.push_back(first_offset + wheel * i);
      }
      ASSERT_TRUE(listed == expected) << "in the segment at " << done;
      done += size;
    }
  }

  std::mt19937_64 random_{1};
};

TEST_P(CpuInstructions, ResiduesAgreeWithGmpAtBothEndsOfEveryBitLength) {
  for (const PoweringKernel& kernel : GetParam()->kernels) {
    for (unsigned bits = std::max(kernel.spec.low_bits + 1, 8u); bits <= kernel.spec.high_bits; ++bits) {
      // The largest exponent makes the longest ladder; the smallest, one with no inner step.
      for (const unsigned exponent_bits : {4u, std::min(bits - 4, 28u), std::min(bits - 4, 62u)}) {
        const u64 exponent = random_prime(exponent_bits);
        const KRange range = k_range_of_bits(exponent, bits - 1, bits);
        const u32 count = std::min<u128>(range.size().low128(), 37);
        std::vector<u32> offsets(count);
        std::iota(offsets.begin(), offsets.end(), 0);
        const u128 spare = range.size().low128() - count;
        for (const u128 skipped : {u128{0}, random_bits(96) % (spare + 1), spare}) {
          expect_residues(kernel, exponent, candidate_at(exponent, range.first + skipped).low128(), offsets);
        }
      }
    }
  }
}

TEST_P(CpuInstructions, OneBatchMaySpanAKernelsWholeRange) {
  for (const PoweringKernel& kernel : GetParam()->kernels) {
    const u64 exponent = random_prime(std::min(kernel.spec.high_bits - 30, 62u));
    const KRange range = k_range_of_bits(exponent, kernel.spec.low_bits, kernel.spec.high_bits);
    std::vector<u32> offsets(1001);
    for (u32& offset : offsets)
      offset = static_cast<u32>(random_bits(1 + random_() % 32) % range.size().low128());
    expect_residues(kernel, exponent, candidate_at(exponent, range.first).low128(), offsets);
  }
}

TEST_P(CpuInstructions, SieveAgreesWithAPlainOneAtSegmentAndClassEdges) {
  for (const u32 wheel : kWheels) {
    expect_plain_sieve(138000001, 300000000000000, wheel, wheel - 1, 3000, {64, 2048, 4160, 1});
    for (const u32 size : {1, 63, 64, 65, 255, 256, 257, 513, 1025, 2047, 2049}) {
      expect_plain_sieve(random_prime(30), random_bits(60), wheel, 0, random_() % 1000, {size});
    }
  }
  expect_plain_sieve(random_prime(62), random_bits(32), 4620, 17, 70000, {kSegmentBits, kSegmentBits - 1});
  expect_plain_sieve(13, random_bits(90), 60, 59, kLargestSieveLimit, {8192, 8191});
}

TEST_P(CpuInstructions, SieveLeavesOutTheExponent) {
  for (const u64 exponent : {13, 313, 317, 331, 997, 1009}) {
    expect_plain_sieve(exponent, 1000, 12, 5, 997, {4096, 4096, 100});
  }
}

TEST_P(CpuInstructions, EngineFindsAFactorThatCouldBeASievePrime) {
  const auto engine = make_cpu_engine(1, *GetParam());
  for (const KernelFamily family : {KernelFamily::Fp64, KernelFamily::Montgomery}) {
    const WorkUnit unit{.spans = {{100043, 1, 3000000}, {43, 1, 200000}},
                        .family = family,
                        .match_bits = 12,
                        .sample_seed = random_()};
    const CheckedUnit verdict = check_result(unit, engine->search(unit));
    EXPECT_EQ(verdict.failure, "");
    // 200087, 9604129 and 47420383; 431, 9719 and 2099863.
    EXPECT_EQ(verdict.factors,
              (std::vector<SpanFactor>{{0, 0}, {0, 47}, {0, 236}, {1, 4}, {1, 112}, {1, 24416}}));
  }
}

TEST_P(CpuInstructions, EngineTestsEverySurvivorOfShortRangesOnce) {
  const auto engine = make_cpu_engine(1, *GetParam());
  WorkUnit unit{.match_bits = 0, .sample_seed = random_()};
  for (const u64 count : {1, 2, 3, 4, 5, 100, 1000, 2047, 2048, 30000}) {
    unit.spans.push_back({random_prime(27), 1, count});
    unit.spans.push_back({random_prime(27), random_bits(1 + random_() % 67) + 1, count});
  }
  const SearchResult result = engine->search(unit);
  EXPECT_EQ(check_result(unit, result).failure, "");
  EXPECT_EQ(check_exhaustively(unit, result), "");
}

TEST_P(CpuInstructions, EngineFindsAFactorAtEitherEndOfARangeOfSeveralSegments) {
  const auto engine = make_cpu_engine(1, *GetParam());
  constexpr u64 kCount = 26 * kSegmentBits + 5, kFactorK = 1777608657747;
  for (const u64 offset : {u64{0}, kCount - 1}) {
    const WorkUnit unit{
        .spans = {{50804297, kFactorK - offset, kCount}}, .match_bits = 10, .sample_seed = random_()};
    const CheckedUnit verdict = check_result(unit, engine->search(unit));
    EXPECT_EQ(verdict.failure, "");
    EXPECT_EQ(verdict.factors, (std::vector<SpanFactor>{{0, offset}}));
  }
}

// The engine keeps its larger wheels for ranges that would take a test too long.
TEST_P(CpuInstructions, EveryWheelCoversItsClassesExactly) {
  const auto search = std::make_unique<PieceSearch>();
  const PoweringKernel& kernel = GetParam()->kernels.back();
  for (const u32 wheel : kWheels) {
    for (const u64 count : {wheel - 1, wheel + 1, 9 * wheel}) {
      const u64 exponent = random_prime(27);
      const WorkUnit unit{.spans = {{exponent, last_k_below(exponent, 90), count}},
                          .match_bits = 0,
                          .sample_seed = random_()};
      SearchResult result{.pieces = {{0, wheel, 0, count, 500, &kernel.spec}}};
      search->run({&GetParam()->sieve, &kernel, unit.spans.data(), 0, 0, unit.sample_seed}, result);
      EXPECT_EQ(check_result(unit, result).failure, "") << wheel << ", " << count;
      EXPECT_EQ(check_exhaustively(unit, result), "") << wheel << ", " << count;
    }
  }
}

std::vector<const InstructionSet*> every_instruction_set() {
  std::vector<const InstructionSet*> sets;
  for (const InstructionSet& set : supported_instruction_sets()) sets.push_back(&set);
  return sets;
}

INSTANTIATE_TEST_SUITE_P(Supported, CpuInstructions, testing::ValuesIn(every_instruction_set()),
                         [](const auto& test) {
                           std::string name(test.param->name);
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

}  // namespace
}  // namespace mersenne::cpu
