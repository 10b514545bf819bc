#include <gmock/gmock.h>

#include "core/base/errors.h"
#include "core/devices/cpu_fallback.h"
#include "kernels/numbers/cycles.h"
#include "tests/core/math/conformance.h"
#include "tests/support/notice_capture.h"

namespace mersenne {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(CpuNumbers, TestPrimality) { expect_right_primality(*make_cpu_number_engine()); }
TEST(CpuNumbers, FindOrders) { expect_right_orders(*make_cpu_number_engine()); }
TEST(CpuNumbers, FindCyclesAtEdges) { expect_right_cycles_at_edges(*make_cpu_number_engine()); }
TEST(CpuNumbers, GiveTheKnownCycleDigest) { expect_known_cycle_digest(*make_cpu_number_engine()); }

TEST(CpuNumbers, RefuseWorkOutsideTheirBounds) {
  const auto engine = make_cpu_number_engine();
  EXPECT_THROW(engine->find_orders(std::vector<u64>{3, 4}), UsageError);
  EXPECT_THROW(engine->find_cycles(kLargestCycleDivisor, kLargestCycleDivisor + 1), UsageError);
}

TEST(CycleStream, FindsTheDivisorsOfMersenneNumbers) {
  std::vector<DivisorCycle> found;
  stream_mersenne_divisors(*make_cpu_number_engine(), 223, [&](std::span<const DivisorCycle> cycles, u64) {
    found.insert(found.end(), cycles.begin(), cycles.end());
  });
  EXPECT_EQ(found,
            (std::vector<DivisorCycle>{
                {3, 2}, {7, 3}, {23, 11}, {31, 5}, {47, 23}, {89, 11}, {127, 7}, {167, 83}, {223, 37}}));
}

TEST(CycleStream, StopsWhenItsSinkThrows) {
  const auto stop = [](std::span<const DivisorCycle>, u64) { throw Interrupted(); };
  EXPECT_THROW(stream_mersenne_divisors(*make_cpu_number_engine(), kLargestCycleDivisor, stop), Interrupted);
}

TEST(NumberKernels, MultiplyAsGmpDoes) {
  std::mt19937_64 random(3);
  for (int i = 0; i < 5000; ++i) {
    const u64 n = (i % 2 == 0 ? random() >> i % 63 : ~u64{0} - i) | 1;
    const u64 a = i % 5 == 0 ? n - 1 : random() % n;
    const u64 b = i % 3 == 0 ? n - 1 : random() % n;
    const u64 product = modular_product(a, b, odd_modulus(n));
    ASSERT_LT(product, n);
    ASSERT_EQ((to_mpz(product) << 64) % to_mpz(n), to_mpz(a) * to_mpz(b) % to_mpz(n));
    ASSERT_EQ(modular_sum(a, b, odd_modulus(n)), (u128{a} + b) % n);
  }
}

TEST(NumberKernels, ProveACycleWhateverTheSieveListed) {
  constexpr u64 kDivisor = 2 * 11 * u64{138000133} + 1;
  const std::array<u32, 2> listed{11, 9};
  EXPECT_EQ(cycle_from_factors(kDivisor, listed.data(), 1, 1, true), 138000133);
  EXPECT_EQ(cycle_from_factors(kDivisor, listed.data(), 0, 1, true), 0);  // the sieve lost 11
  EXPECT_EQ(cycle_from_factors(kDivisor, listed.data(), 2, 1, true), 0);  // it invented 9
}

TEST(OrderByGmp, AcceptsOnlyTheLeastPeriod) {
  for (u64 n = 1; n < 200; n += 2) {
    for (u64 order = 0; order < 200; ++order)
      ASSERT_EQ(is_order_of_two(order, n), order == order_by_doubling(n));
  }
}

// Spoils the answers of a sound engine. The known answers come in small batches, so `least_size` can spare
// them.
struct SpoiledNumbers : NumberEngine {
  std::string name() const override { return "spoiled"; }
  std::vector<u8> test_primality(std::span<const u64> numbers) override {
    return spoiled(sound->test_primality(numbers), spoil_verdicts);
  }
  std::vector<u64> find_orders(std::span<const u64> numbers) override {
    return spoiled(sound->find_orders(numbers), spoil_orders);
  }
  std::vector<DivisorCycle> find_cycles(u64 first, u64 last) override {
    return spoiled(sound->find_cycles(first, last), spoil_cycles);
  }
  template <class Answers>
  Answers spoiled(Answers answers, const std::function<void(Answers&)>& spoil) const {
    if (answers.size() >= least_size) spoil(answers);
    return answers;
  }

  std::unique_ptr<NumberEngine> sound = make_cpu_number_engine();
  size_t least_size = 100;
  std::function<void(std::vector<u8>&)> spoil_verdicts;
  std::function<void(std::vector<u64>&)> spoil_orders;
  std::function<void(std::vector<DivisorCycle>&)> spoil_cycles;
};

template <class Hook, class Spoil>
std::unique_ptr<NumberEngine> checked_with(Hook SpoiledNumbers::*hook, Spoil spoil, size_t least_size = 100) {
  auto engine = std::make_unique<SpoiledNumbers>();
  (*engine).*hook = std::move(spoil);
  engine->least_size = least_size;
  return with_checks(std::move(engine));
}

TEST(CheckedNumbers, SeeWrongPrimality) {
  const auto hook = &SpoiledNumbers::spoil_verdicts;
  const auto one_lost = checked_with(hook, [](auto& verdicts) { verdicts[123] = 0; });
  EXPECT_THAT(
      [&] { one_lost->test_primality(std::vector<u64>(500, 31)); },
      ThrowsMessage<Fault>(HasSubstr("spoiled failed a check: it is wrong about whether 31 is prime")));
  const auto all_prime = [](auto& verdicts) { std::ranges::fill(verdicts, 1); };
  EXPECT_THROW(checked_with(hook, all_prime)->test_primality(std::vector<u64>(500, 33)), Fault);
  // Its answer for 31 would be right, but it fails the known answers, and goes on failing them.
  const auto untried = checked_with(hook, all_prime, 0);
  for (int i = 0; i < 2; ++i) EXPECT_THROW(untried->test_primality(std::vector<u64>{31}), Fault);
}

TEST(CheckedNumbers, SeeWrongOrders) {
  const auto hook = &SpoiledNumbers::spoil_orders;
  const std::vector<u64> numbers(500, 23);
  EXPECT_THROW(checked_with(hook, [](auto& orders) { orders[123] = 12; })->find_orders(numbers), Fault);
  EXPECT_THROW(checked_with(hook, [](auto& orders) { orders[123] = 0; })->find_orders(numbers), Fault);
  EXPECT_THROW(checked_with(hook, [](auto& orders) { std::ranges::fill(orders, 22); })->find_orders(numbers),
               Fault);
  EXPECT_THROW(checked_with(hook, [](auto& orders) { orders.pop_back(); })->find_orders(numbers), Fault);
}

TEST(CheckedNumbers, SeeLostAndWrongCycles) {
  using Cycles = std::vector<DivisorCycle>;
  const std::vector<std::function<void(Cycles&)>> faults{
      [](Cycles& cycles) { cycles.erase(cycles.begin() + 500); },
      [](Cycles& cycles) { cycles.pop_back(); },
      [](Cycles& cycles) { cycles.clear(); },
      [](Cycles& cycles) {
        cycles.push_back({100003, 100002});
      },
      [](Cycles& cycles) { cycles[501] = cycles[500]; },
      [](Cycles& cycles) { cycles[501].cycle = 0; },
      [](Cycles& cycles) { cycles[501].cycle ^= 1 << 20; },
      [](Cycles& cycles) {
        std::ranges::for_each(cycles, [](auto& entry) { entry.cycle = entry.divisor - 1; });
      },
  };
  const Cycles right = make_cpu_number_engine()->find_cycles(0, 100000);
  for (const auto& fault : faults) {
    EXPECT_THROW(checked_with(&SpoiledNumbers::spoil_cycles, fault)->find_cycles(0, 100000), Fault);

    const NoticeCapture notices;
    const auto engine = with_cpu_fallback(checked_with(&SpoiledNumbers::spoil_cycles, fault),
                                          std::make_shared<DeviceRecord>("spoiled", notices.log()));
    for (int i = 0; i < 2; ++i) EXPECT_TRUE(engine->find_cycles(0, 100000) == right);
    EXPECT_THAT(lines_of(notices.text()), testing::ElementsAre(HasSubstr("the CPU takes over")));
    EXPECT_EQ(engine->name(), "cpu");
  }
}

}  // namespace
}  // namespace mersenne
