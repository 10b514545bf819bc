#include "gpu/squaring/gpu_squarer.h"
#include "core/base/big_integer.h"

#include <gmock/gmock.h>

#include <atomic>
#include <random>
#include <thread>

#include "core/squaring/gmp_squarer.h"
#include "core/squaring/modulus.h"
#include "core/system/machine.h"
#include "gpu/squaring/gpu_squaring_device.h"
#include "tests/core/prove/known_residues.h"
#include "tests/gpu/support/device_test.h"
#include "tests/support/test_prover.h"

namespace mersenne::gpu {
namespace {

mpz_class random_residue(u64 exponent, unsigned long seed) {
  gmp_randclass random(gmp_randinit_default);
  random.seed(seed);
  return random.get_z_bits(gmp_bits(exponent));
}

class Squaring : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (device() && !device()->info().has_fp64) GTEST_SKIP() << "the device has no FP64";
  }

  TransformPlan fullest_plan(u32 length) const {
    return *plan_transform(largest_exponent_for(length), 0, tile_points_for(device()->info()));
  }

  // Two squarings in a row pass through every form of the carry pass.
  void expect_agreement(const TransformPlan& plan, bool multiplies = true) const {
    SCOPED_TRACE(testing::Message() << plan.words() << " words, " << plan.bits << " bits");
    MersenneModulus modulus(plan.bits);
    const mpz_class start = random_residue(plan.bits, plan.words());
    mpz_class expected = start;
    for (int i = 0; i < 2; ++i) modulus.square_and_subtract(expected, 2);
    if (multiplies) modulus.multiply(expected, start);

    const auto squarer = make_gpu_squarer(device(), {plan.bits, 2}, plan);
    squarer->write(0, start);
    squarer->copy(1, 0);
    squarer->square(1, 2, lucas_lehmer_step);
    if (multiplies) squarer->multiply(1, 0);
    EXPECT_TRUE(squarer->read(1) == expected);
    EXPECT_THAT(squarer->take_roundoff(), testing::AllOf(testing::Gt(0.05), testing::Lt(0.33)));
  }

  Verdict prove(const ProofRequest& request) const {
    const Verdict verdict = Prover({with_squaring_gpus({make_squaring_device(device(), {})})}).prove(request);
    EXPECT_GT(verdict.transform_length, 0);
    EXPECT_EQ(verdict.check_errors + verdict.roundoff_errors, 0);
    return verdict;
  }
};

TEST_P(Squaring, SmallLengthsAgreeWithGmpAtTheirLargestExponents) {
  for (const u32 length : transform_lengths()) {
    if (length < 4096) expect_agreement(fullest_plan(length));
  }
}

// Long transforms take two. This one keeps to the group sizes above, as PoCL compiles anew for each.
TEST_P(Squaring, SeveralStridedPassesAgreeWithGmp) {
  expect_agreement(
      {.bits = largest_exponent_for(18 * 8192),
       .height = 9,
       .width = 8192,
       .strided = {{.length = 32, .stride = 256, .lines = 4}, {.length = 16, .stride = 16, .lines = 4}},
       .line_length = 16});
}

TEST_P(Squaring, ValuesWithLongCarriesComeOutRight) {
  for (const u64 exponent : {u64{7 * 1024}, u64{16 * 1024}, largest_exponent_for(1024)}) {
    MersenneModulus modulus(exponent);
    const auto squarer = make_squaring_device(device(), {})->make_squarer({exponent});
    const mpz_class top = mpz_class(1) << gmp_bits(exponent - 1);
    for (mpz_class value : std::vector<mpz_class>{0, 1, 2, modulus.value() - 1, top, top - 1}) {
      squarer->write(0, value);
      squarer->square(0, 40, lucas_lehmer_step);
      for (int i = 0; i < 40; ++i) modulus.square_and_subtract(value, 2);
      EXPECT_TRUE(squarer->read(0) == value) << exponent;
    }
  }
}

// What P-1 and a shifted test ask for, mixed at random, where the words are fullest and where they are
// emptiest.
TEST_P(Squaring, EveryOperationAgreesWithGmp) {
  for (const u64 exponent :
       {u64{61}, u64{7 * 1024}, largest_exponent_for(1024), largest_exponent_for(15 * 128)}) {
    const SquarerRequest request{.exponent = exponent, .registers = 5, .operands = 2};
    const auto on_device = make_squaring_device(device(), {})->make_squarer(request);
    const auto exact = GmpSquaringDevice().make_squarer(request);
    for (Squarer* squarer : {on_device.get(), exact.get()}) {
      std::mt19937_64 random(exponent);
      for (unsigned i = 0; i < request.registers; ++i) squarer->write(i, random_residue(exponent, i));
      for (unsigned i = 0; i < request.operands; ++i) squarer->keep_transformed(i, i);
      for (unsigned round = 0; round < 40; ++round) {
        const auto target = static_cast<unsigned>(random() % 5);
        const auto source = static_cast<unsigned>((target + 1 + random() % 4) % 5);
        const std::array<u64, 3> bits{random() % exponent, exponent - 1, 0};
        for (int i = 0; i < 3; ++i) squarer->subtract(target, source);
        squarer->square(target, 3, [&](u64 i) {
          return SquaringStep{1 + static_cast<u32>((i + round) % 3), bits[i]};
        });
        squarer->add(source, target);
        squarer->multiply_by_transformed(source, round % 2);
        squarer->keep_transformed(round % 2, target);
      }
    }
    for (unsigned i = 0; i < request.registers; ++i)
      EXPECT_TRUE(on_device->read(i) == exact->read(i)) << exponent;
    EXPECT_LT(on_device->take_roundoff(), 0.36);
  }
}

TEST_P(Squaring, TestsEndOnTheKnownResidues) {
  for (const u64 exponent : {11, 67, 1277}) {
    EXPECT_EQ(prove({exponent}).res64, known_residues_of(exponent).lucas_lehmer);
    EXPECT_EQ(prove({exponent, ProofMethod::Prp}).res64, known_residues_of(exponent).prp);
  }
  EXPECT_EQ(prove({127}).status, ProofStatus::Prime);
}

TEST_P(Squaring, ATransformThatIsTooShortIsSeenAndReplaced) {
  class Overfilled : public SquaringDevice {
   public:
    Overfilled(std::shared_ptr<Device> device, TransformPlan plan)
        : device_(std::move(device)), plan_(std::move(plan)) {}
    std::string name() const override { return "overfilled"; }
    std::unique_ptr<Squarer> make_squarer(const SquarerRequest& request) override {
      plan_.bits = request.exponent;
      return request.longer_than == 0 ? make_gpu_squarer(device_, request, plan_)
                                      : make_squaring_device(device_, {})->make_squarer(request);
    }

   private:
    std::shared_ptr<Device> device_;
    TransformPlan plan_;
  };
  const ProofRequest request{.exponent = 23227, .iteration_limit = 100};
  const auto overfilled = std::make_shared<Overfilled>(device(), fullest_plan(1024));
  const Verdict verdict = Prover({with_squaring_gpus({overfilled})}).prove(request);
  EXPECT_EQ(verdict.res64, Prover().prove(request).res64);
  EXPECT_EQ(verdict.roundoff_errors, 2);
  EXPECT_EQ(verdict.transform_length, 1152);
}

ON_EVERY_DEVICE(Squaring);

class SquaringOclgrind : public Squaring {};

TEST_P(SquaringOclgrind, TouchesMemorySoundly) {
  expect_agreement({.bits = largest_exponent_for(18 * 256),
                    .height = 9,
                    .width = 256,
                    .strided = {{.length = 16, .stride = 16, .lines = 4}},
                    .line_length = 16});
}

ON_EVERY_DEVICE(SquaringOclgrind);

class SquaringFull : public Squaring {
 protected:
  bool is_gpu() const { return device()->info().kind != DeviceKind::Cpu; }
};

// GMP takes nearly all of the time, so the lengths run side by side, the longest first.
TEST_P(SquaringFull, EveryLengthAgreesWithGmpAtItsLargestExponent) {
  const u64 memory = device()->info().memory_bytes;
  const u64 longest = is_gpu() ? memory / 128 : 1 << 20;
  std::vector<u32> lengths = transform_lengths();
  std::erase_if(lengths, [&](u32 length) { return length > longest; });
  std::atomic<size_t> taken = 0;
  std::vector<std::jthread> threads(std::clamp<u64>(memory / 64 / lengths.back(), 1, usable_cores()));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (size_t i = 0; (i = ++taken) <= lengths.size();) {
        const u32 length = lengths[lengths.size() - i];
        expect_agreement(fullest_plan(length), length <= 1 << 23);
      }
    });
  }
}

TEST_P(SquaringFull, EveryTestEndsOnItsKnownResidue) {
  for (const auto& [exponent, lucas_lehmer, prp] : kKnownResidues) {
    EXPECT_EQ(prove({exponent}).res64, lucas_lehmer);
    EXPECT_EQ(prove({exponent, ProofMethod::Prp}).res64, prp);
  }
  EXPECT_EQ(prove({100003, ProofMethod::Prp}).res64, 0x1CF45E9503C71FD6);
}

TEST_P(SquaringFull, TheLargestKnownPrimeStartsWithItsKnownResidues) {
  if (!is_gpu()) GTEST_SKIP() << "this needs a real GPU";
  EXPECT_EQ(prove({136279841, ProofMethod::Prp, {}, 2000}).res64, 0x05D6515C416B83E2);
  EXPECT_EQ(prove({136279841, ProofMethod::Prp, {}, 20000}).res64, 0x6A5C8B8989125413);
  const auto squarer = make_squaring_device(device(), {})->make_squarer({136279841});
  squarer->write(0, 4);
  for (const u64 res64 : {u64{0xAAB33773DEFBEB29}, u64{0x6A0FD35340A8B4A2}}) {
    squarer->square(0, 10000, lucas_lehmer_step);
    EXPECT_EQ(to_uint256(squarer->read(0)).low64(), res64);
  }
}

ON_EVERY_DEVICE(SquaringFull);

}  // namespace
}  // namespace mersenne::gpu
