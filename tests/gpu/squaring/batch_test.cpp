#include <array>
#include <random>

#include "core/squaring/modulus.h"
#include "gpu/squaring/gpu_batch.h"
#include "tests/core/squaring/agreement.h"
#include "tests/gpu/squaring/transform_test.h"

namespace mersenne::gpu {
namespace {

using enum BatchStep::Factor;

constexpr u32 kRegisters = 3, kOperands = 3;

// A place, with GMP's account of what it should hold.
struct ModelPlace {
  u64 exponent;
  u32 place;
  std::vector<mpz_class> registers;
  std::vector<mpz_class> operands = std::vector<mpz_class>(kOperands);

  void take(const BatchStep& step) {
    MersenneModulus modulus(exponent);
    for (u32 repeat = 0; repeat < step.repeats; ++repeat) {
      mpz_class value = registers[step.source];
      if (step.other != BatchStep::kNone)
        value += step.subtracts ? -registers[step.other] : registers[step.other];
      if (step.kept != BatchStep::kNone) operands[step.kept] = value;
      if (step.target == BatchStep::kNone) return;
      if (step.factor == Itself) value *= value;
      if (step.factor == Operand) value *= operands[step.operand];
      if (step.factor == Difference) value *= operands[step.operand] - operands[step.subtrahend];
      value *= step.carry.multiplier;
      if (step.carry.subtracted_bit) value -= mpz_class(1) << gmp_bits(*step.carry.subtracted_bit);
      modulus.reduce(value);
      registers[step.target] = value;
    }
  }
};

class Batch : public TransformTest {
 protected:
  std::vector<BatchPlan> lengths_of(TransformKind kind) const {
    return batch_lengths(device()->info(), kind);
  }

  BatchPlan first_with_two_passes(TransformKind kind) const {
    const std::vector<BatchPlan> lengths = lengths_of(kind);
    return *std::ranges::find_if_not(lengths, &BatchPlan::is_resident);
  }

  // Each kind of step, and then so many at random. Sums need room in the words.
  std::vector<BatchStep> draw_steps(u64 exponent, bool has_sums, size_t more) {
    const auto below = [&](u64 end) { return static_cast<u32>(random_() % end); };
    std::vector<BatchStep> steps{
        {.source = 0, .kept = 0},
        {.target = 1, .source = 1, .kept = 1, .carry = {3, exponent - 1}},
        {.target = 1, .source = 1, .carry = {1, 1}, .repeats = 3},
        {.target = 2, .source = 2, .kept = 2, .factor = Difference, .operand = 0, .subtrahend = 2},
        {.target = 0, .source = 0, .other = 1, .subtracts = true, .factor = One}};
    std::array<size_t, kRegisters> made_by{4, 2, 3};  // the step whose result each holds
    for (; more > 0; --more) {
      BatchStep& step =
          steps.emplace_back(BatchStep{.target = below(kRegisters), .source = below(kRegisters)});
      step.factor = static_cast<BatchStep::Factor>(below(4));
      if (step.factor >= Operand) step.operand = below(kOperands);
      if (step.factor == Difference) step.subtrahend = (step.operand + 1) % kOperands;
      if (below(3) == 0) step.carry = {1 + below(3), below(exponent)};
      if (has_sums && below(2) == 0) {
        step.other = (step.source + 1) % kRegisters;
        step.subtracts = below(2) == 0;
        // A value plus its copy would need twice the room of any other sum.
        step.subtracts |= made_by.at(step.source) == made_by.at(step.other);
      } else if (below(3) == 0) {
        step.kept = below(kOperands);
      } else if (step.target == step.source) {
        step.repeats = 1 + below(4);
      }
      const bool copies = step.factor == One && step.other == BatchStep::kNone && step.carry.multiplier == 1;
      made_by.at(step.target) = copies ? made_by.at(step.source) : steps.size() - 1;
    }
    return steps;
  }

  // Places with the emptiest words, with room for sums, and with the fullest, each with its own steps.
  void expect_agreement(const std::shared_ptr<Device>& on, const BatchPlan& plan, bool checked) {
    SCOPED_TRACE(testing::Message() << plan.columns.program_name() << ", " << plan.words() << " words");
    const auto batch = make_gpu_batch(on, plan, checked);
    const u64 largest = plan.largest_exponent();
    std::vector<ModelPlace> models;
    std::vector<PlaceWork> work;
    for (const u64 exponent : {u64{61}, largest * 3 / 4, largest - plan.words() / 2, largest}) {
      ModelPlace& model = models.emplace_back(
          ModelPlace{exponent, batch->add_place(exponent, kRegisters, kOperands).value()});
      const auto list =
          std::make_shared<std::vector<BatchStep>>(draw_steps(exponent, exponent < largest, random_() % 20));
      PlaceWork& item = work.emplace_back(PlaceWork{model.place, {}, list, {0, 1, 2}});
      for (u32 number = 0; number < kRegisters; ++number) {
        model.registers.push_back(random_residue(exponent - 1, static_cast<u32>(random_())));
        item.writes.emplace_back(number, model.registers.back());
      }
    }
    // The second run goes on from what the first left, in memory that has moved.
    for (int run = 0; run < 2; ++run) {
      const std::vector<PlaceOutcome> outcomes = batch->run(work);
      for (size_t index = 0; index < models.size(); ++index) {
        for (const BatchStep& step : *work[index].steps) models[index].take(step);
        EXPECT_TRUE(outcomes[index].values == models[index].registers) << "M" << models[index].exponent;
        EXPECT_TRUE(outcomes[index].is_whole && outcomes[index].is_exact) << "M" << models[index].exponent;
        EXPECT_LT(outcomes[index].roundoff, 0.36) << "M" << models[index].exponent;
        work[index].writes.clear();
        ASSERT_TRUE(batch->add_operands(work[index].place, kOperands + 1));
      }
      EXPECT_GT(outcomes.back().roundoff, 0.05);
    }
  }

  std::mt19937_64 random_{1};
};

// The first has several places in a group, and the other an odd radix and idle threads.
TEST_P(Batch, ResidentPlacesAgreeWithGmp) {
  for (const TransformKind kind : kinds()) {
    for (const bool checked : {false, true}) {
      expect_agreement(device(), lengths_of(kind).at(0), checked);
      expect_agreement(device(), lengths_of(kind).at(2), checked);
    }
  }
}

TEST_P(Batch, PlacesInTwoPassesAgreeWithGmp) {
  for (const TransformKind kind : kinds()) {
    for (const bool checked : {false, true}) expect_agreement(device(), first_with_two_passes(kind), checked);
  }
}

TEST_P(Batch, AnOverfilledPlaceRaisesItsAlarmAlone) {
  for (const TransformKind kind : kinds()) {
    const BatchPlan plan = lengths_of(kind).front();
    const auto batch = make_gpu_batch(device(), plan, true);
    const auto steps = std::make_shared<std::vector<BatchStep>>(1, BatchStep{.target = 0, .repeats = 20});
    std::vector<PlaceWork> work;
    for (const u64 exponent : {plan.largest_exponent() + 2 * plan.words(), plan.largest_exponent()})
      work.push_back(
          {batch->add_place(exponent, 1, 0).value(), {{0, random_residue(exponent - 1, 1)}}, steps, {0}});
    const std::vector<PlaceOutcome> outcomes = batch->run(work);
    EXPECT_GT(outcomes[0].roundoff, kRoundoffLimit);
    EXPECT_FALSE(outcomes[0].is_exact);
    EXPECT_TRUE(outcomes[1].is_sound());
  }
}

// The host sends the exact check's sums only up to the last that is in use.
TEST_P(Batch, APlaceKeepsItsSumsWhileOthersComeAndGo) {
  const BatchPlan plan = lengths_of(kinds().front()).front();
  const auto batch = make_gpu_batch(device(), plan, true);
  const u64 exponent = plan.largest_exponent() * 3 / 4;
  const u32 before = batch->add_place(exponent, 9, 9).value();
  ModelPlace model{exponent, batch->add_place(exponent, kRegisters, kOperands).value()};
  const u32 after = batch->add_place(exponent, 9, 9).value();
  PlaceWork work{model.place, {}, std::make_shared<std::vector<BatchStep>>(draw_steps(exponent, true, 0))};
  for (u32 number = 0; number < kRegisters; ++number)
    work.writes.emplace_back(number, model.registers.emplace_back(random_residue(exponent - 1, number)));
  work.reads = {0, 1, 2};
  const auto expect_it_to_go_on = [&] {
    const PlaceOutcome outcome = batch->run({work}).front();
    for (const BatchStep& step : *work.steps) model.take(step);
    EXPECT_TRUE(outcome.is_sound() && outcome.values == model.registers);
    work.writes.clear();
    work.steps = std::make_shared<std::vector<BatchStep>>(
        1, BatchStep{.target = 2, .source = 2, .factor = Operand, .operand = kOperands - 1});
  };
  expect_it_to_go_on();
  batch->remove_place(before);
  batch->remove_place(after);
  ASSERT_TRUE(batch->add_place(exponent, 1, 1));
  expect_it_to_go_on();
  for (const u32 operands : {kOperands + 1, 40U}) {  // into the gap before it, and then to the end
    ASSERT_TRUE(batch->add_operands(model.place, operands));
    expect_it_to_go_on();
  }
}

ON_EVERY_DEVICE(Batch);

class BatchOclgrind : public Batch {
 protected:
  void take_two_steps(const BatchPlan& plan) {
    const auto batch = make_gpu_batch(device(), plan, false);
    const u64 exponent = plan.largest_exponent();
    ModelPlace model{exponent, batch->add_place(exponent, 1, 1).value(), {random_residue(exponent - 1, 1)}};
    const auto steps = std::make_shared<std::vector<BatchStep>>();
    steps->push_back({.target = 0, .source = 0, .kept = 0, .carry = {3, 1}});
    steps->push_back({.target = 0, .source = 0, .factor = Operand, .operand = 0});
    const PlaceOutcome outcome = batch->run({{model.place, {{0, model.registers[0]}}, steps, {0}}}).front();
    for (const BatchStep& step : *steps) model.take(step);
    EXPECT_TRUE(outcome.is_sound() && outcome.values == model.registers);
  }
};

// The rows of the two passes need an instruction that Oclgrind lacks.
TEST_P(BatchOclgrind, AResidentPlaceTouchesMemorySoundly) {
  take_two_steps(lengths_of(TransformKind::Fp64).at(2));
}
TEST_P(BatchOclgrind, SoDoesOneInIntegers) { take_two_steps(lengths_of(TransformKind::Integer).at(2)); }

ON_EVERY_DEVICE(BatchOclgrind);

class BatchFull : public Batch {};

TEST_P(BatchFull, EveryLengthAgreesWithGmp) {
  for (const TransformKind kind : kinds()) {
    for (const BatchPlan& plan : lengths_of(kind)) {
      for (const bool checked : {false, true}) expect_agreement(device(), plan, checked);
    }
  }
}

ON_EVERY_DEVICE(BatchFull);

}  // namespace
}  // namespace mersenne::gpu
