#include <atomic>
#include <thread>

#include "core/squaring/fp64_transform.h"
#include "core/system/machine.h"
#include "gpu/squaring/gpu_squarer.h"
#include "gpu/squaring/gpu_squaring_device.h"
#include "tests/core/jobs/known_residues.h"
#include "tests/core/squaring/agreement.h"
#include "tests/gpu/squaring/transform_test.h"
#include "tests/support/files.h"
#include "tests/support/test_prover.h"

namespace mersenne::gpu {
namespace {

struct Length {
  TransformKind kind;
  u32 words;
  u64 smallest;  // of the exponents that take it
  u64 largest;
};

std::vector<Length> lengths_of(TransformKind kind) {
  std::vector<Length> lengths;
  const auto add = [&](u32 words, u64 largest) {
    lengths.push_back({kind, words, lengths.empty() ? 3 : lengths.back().largest + 1, largest});
  };
  if (kind == TransformKind::Fp64) {
    for (const u32 words : fp64_lengths()) add(words, largest_exponent_for(words));
  } else {
    for (const IntegerLength length : integer_lengths()) add(length.words, largest_integer_exponent(length));
  }
  return lengths;
}

class Squaring : public TransformTest {
 protected:
  void expect_both_ends_to_agree(const Length& length, bool multiplies = true) const {
    for (const u64 exponent : {length.smallest, length.largest}) {
      TransformPlan plan = plan_for(length.kind, exponent);
      plan.staggered = exponent == length.largest && plan.can_stagger() && device()->info().groups_can_wait;
      const auto squarer = make_gpu_squarer(device(), {exponent, 2}, plan);
      ASSERT_EQ(squarer->transform().words, length.words);
      const double roundoff =
          expect_agreement(*squarer, exponent, random_residue(exponent - 1, length.words), multiplies);
      EXPECT_THAT(roundoff,
                  testing::AllOf(testing::Gt(exponent == length.largest ? 0.05 : 0), testing::Lt(0.33)));
      if (exponent > length.words) expect_worst_cases_to_agree_or_alarm(*squarer, exponent);
    }
  }

  // With these passes in place of the planner's.
  void expect_passes_to_agree(TransformKind kind, u32 width, const std::vector<StridedPass>& strided) const {
    TransformPlan plan = plan_for(kind, u64{16} * width * (kind == TransformKind::Fp64 ? 22 : 34));
    ASSERT_EQ(plan.width, width);
    plan.strided = strided;
    plan.line_length = 16;
    const auto squarer = make_gpu_squarer(device(), {plan.bits, 2}, plan);
    squarer->write(1, 0);  // for Oclgrind, which follows no copy
    EXPECT_LT(expect_agreement(*squarer, plan.bits, random_residue(plan.bits, width)), 0.33);
  }

  Verdict prove(TransformKind kind, const TestRequest& request) const {
    const Verdict verdict =
        Prover({with_squaring_gpus({make_squaring_device(device(), {}, kind)})}).prove(request);
    EXPECT_GT(verdict.transform_length, 0);
    EXPECT_EQ(verdict.check_errors + verdict.roundoff_errors, 0);
    return verdict;
  }

  std::shared_ptr<SquaringDevice> with_fp64_hidden() const {
    DeviceInfo info = device()->info();
    info.has_fp64 = false;
    return make_squaring_device(device()->another_with(info), {});
  }
};

TEST_P(Squaring, SmallLengthsAgreeWithGmpAtBothEnds) {
  for (const TransformKind kind : kinds()) {
    for (const Length& length : lengths_of(kind)) {
      if (length.words < 4096) expect_both_ends_to_agree(length);
    }
  }
}

// Long transforms take two. This one keeps to the group sizes above, as PoCL compiles anew for each.
TEST_P(Squaring, SeveralStridedPassesAgreeWithGmp) {
  for (const TransformKind kind : kinds())
    expect_passes_to_agree(
        kind, 8192, {{.length = 32, .stride = 256, .lines = 4}, {.length = 16, .stride = 16, .lines = 4}});
}

// Where the words are fullest and where they are emptiest.
TEST_P(Squaring, EveryOperationAgreesWithGmp) {
  for (const TransformKind kind : kinds()) {
    const std::vector<Length> lengths = lengths_of(kind);
    const auto squaring = make_squaring_device(device(), {}, kind);
    for (const u64 exponent :
         {u64{61}, u64{7 * 1024}, lengths[0].largest, lengths[1].smallest, lengths[1].largest}) {
      expect_long_carries_to_come_out_right(*squaring, exponent);
      expect_every_operation_to_agree(*squaring, exponent);
    }
  }
}

TEST_P(Squaring, TestsEndOnTheKnownResidues) {
  for (const TransformKind kind : kinds()) {
    for (const u64 exponent : {11, 67, 1277}) {
      EXPECT_EQ(prove(kind, {exponent}).res64, known_residues_of(exponent).lucas_lehmer);
      EXPECT_EQ(prove(kind, {exponent, TestMethod::Prp}).res64, known_residues_of(exponent).prp);
    }
  }
}

TEST_P(Squaring, ADeviceWithNoFp64ProvesAPrime) {
  const Verdict verdict = Prover({with_squaring_gpus({with_fp64_hidden()})}).prove({521});
  EXPECT_EQ(verdict.status, TestStatus::Prime);
  EXPECT_EQ(verdict.transform_length, 1024);
}

TEST_P(Squaring, ATestMayChangeItsTransformAtEveryCheckpoint) {
  std::vector<DeviceChoice> choices{cpu_alone(1, TransformKind::Gmp), cpu_alone(1, TransformKind::Fp64)};
  for (const TransformKind kind : kinds())
    choices.push_back(with_squaring_gpus({make_squaring_device(device(), {}, kind)}));
  for (const TestMethod method : {TestMethod::LucasLehmer, TestMethod::Prp}) {
    const TemporaryFolder folder;
    std::optional<Verdict> verdict;
    size_t runs = 0;
    for (u64 reached = 0; !verdict; ++runs) {
      std::stop_source stop;
      const auto stop_soon = [&](const JobProgress& progress) {
        EXPECT_GE(progress.iteration, reached);
        reached = progress.iteration;
        if (reached < progress.last_iteration) stop.request_stop();
      };
      try {
        verdict = Prover({choices[runs % choices.size()],
                          {folder.path()},
                          {stop.get_token(), Log([](auto) {})},
                          stop_soon})
                      .prove({4423, method});
      } catch (const Interrupted&) {
        ASSERT_LT(runs, 100U);
      }
    }
    EXPECT_GE(runs, 2 * choices.size());
    EXPECT_NE(verdict->status, TestStatus::Composite);
    EXPECT_EQ(verdict->check_errors + verdict->roundoff_errors, 0U);
  }
}

TEST_P(Squaring, ATransformThatIsTooShortIsSeenAndReplaced) {
  class Overfilled : public SquaringDevice {
   public:
    Overfilled(std::shared_ptr<Device> device, TransformKind kind, TransformPlan plan)
        : device_(std::move(device)), kind_(kind), plan_(std::move(plan)) {}
    std::string name() const override { return "overfilled"; }
    std::unique_ptr<Squarer> make_squarer(const SquarerRequest& request) override {
      plan_.bits = request.exponent;
      return request.longer_than == 0 ? make_gpu_squarer(device_, request, plan_)
                                      : make_squaring_device(device_, {}, kind_)->make_squarer(request);
    }

   private:
    std::shared_ptr<Device> device_;
    TransformKind kind_;
    TransformPlan plan_;
  };
  for (const TransformKind kind : kinds()) {
    const bool in_fp64 = kind == TransformKind::Fp64;
    const TestRequest request{.exponent = in_fp64 ? 23227U : 25601U, .iteration_limit = 100};
    const auto overfilled = std::make_shared<Overfilled>(device(), kind, plan_for(kind, 20'000));
    const Verdict verdict = Prover({with_squaring_gpus({overfilled})}).prove(request);
    EXPECT_EQ(verdict.res64, Prover().prove(request).res64);
    EXPECT_EQ(verdict.roundoff_errors, 2);
    EXPECT_EQ(verdict.transform_length, in_fp64 ? 1152 : 2048);
  }
}

ON_EVERY_DEVICE(Squaring);

class SquaringOclgrind : public Squaring {};

// Oclgrind lacks the funnel shift that LLVM makes in the integer kernels.
TEST_P(SquaringOclgrind, TouchesMemorySoundly) {
  expect_passes_to_agree(TransformKind::Fp64, 256, {{.length = 16, .stride = 16, .lines = 4}});
}

ON_EVERY_DEVICE(SquaringOclgrind);

class SquaringFull : public Squaring {
 protected:
  bool is_gpu() const { return device()->info().kind != DeviceKind::Cpu; }
};

// GMP takes nearly all of the time, so the lengths run side by side, the longest first.
TEST_P(SquaringFull, EveryLengthAgreesWithGmpAtBothEnds) {
  const u64 memory = device()->info().memory_bytes;
  std::vector<Length> lengths;
  for (const TransformKind kind : kinds()) std::ranges::copy(lengths_of(kind), std::back_inserter(lengths));
  std::erase_if(lengths,
                [&](const Length& length) { return length.largest > (is_gpu() ? memory / 8 : 1 << 24); });
  std::ranges::sort(lengths, std::greater(), &Length::largest);
  std::atomic<size_t> taken = 0;
  std::vector<std::jthread> threads(std::clamp<u64>(memory / 4 / lengths.front().largest, 1, usable_cores()));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (size_t i = 0; (i = taken++) < lengths.size();)
        expect_both_ends_to_agree(lengths[i], lengths[i].words <= 1 << 23);
    });
  }
}

TEST_P(SquaringFull, EveryTestEndsOnItsKnownResidue) {
  for (const TransformKind kind : kinds()) {
    for (const auto& [exponent, lucas_lehmer, prp] : kKnownResidues) {
      EXPECT_EQ(prove(kind, {exponent}).res64, lucas_lehmer);
      EXPECT_EQ(prove(kind, {exponent, TestMethod::Prp}).res64, prp);
    }
    EXPECT_EQ(prove(kind, {100003, TestMethod::Prp}).res64, 0x1CF45E9503C71FD6);
  }
}

TEST_P(SquaringFull, ADeviceWithNoFp64Proves756839) {
  if (!is_gpu()) GTEST_SKIP() << "this needs a real GPU";
  EXPECT_EQ(Prover({with_squaring_gpus({with_fp64_hidden()})}).prove({756839}).status, TestStatus::Prime);
}

TEST_P(SquaringFull, TheLargestKnownPrimeStartsWithItsKnownResidues) {
  if (!is_gpu()) GTEST_SKIP() << "this needs a real GPU";
  for (const TransformKind kind : kinds()) {
    EXPECT_EQ(prove(kind, {136279841, TestMethod::Prp, {}, 2000}).res64, 0x05D6515C416B83E2);
    EXPECT_EQ(prove(kind, {136279841, TestMethod::Prp, {}, 20000}).res64, 0x6A5C8B8989125413);
    const auto squarer = make_squaring_device(device(), {}, kind)->make_squarer({136279841});
    squarer->write(0, 4);
    for (const u64 res64 : {u64{0xAAB33773DEFBEB29}, u64{0x6A0FD35340A8B4A2}}) {
      squarer->square(0, 10000, lucas_lehmer_step);
      EXPECT_EQ(to_uint256(squarer->read(0)).low64(), res64);
    }
  }
}

ON_EVERY_DEVICE(SquaringFull);

}  // namespace
}  // namespace mersenne::gpu
