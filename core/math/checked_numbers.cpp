#include "core/math/checked_numbers.h"

#include <fmt/format.h>

#include <atomic>
#include <mutex>

#include "core/base/errors.h"
#include "core/math/factors.h"
#include "core/math/modular_power.h"
#include "core/math/primes.h"
#include "kernels/numbers/factoring.h"

namespace mersenne {
namespace {

// The first uses of each kernel: both sides of every limit, strong pseudoprimes to many bases, prime powers
// (1093 and 3511 are the Wieferich primes), and numbers for which rho must split n, or n - 1.
constexpr u64 kTrialNumbers[] = {1,
                                 3,
                                 61,
                                 63,
                                 67,
                                 2047,
                                 1093 * 1093,
                                 3511 * 3511,
                                 138000001,
                                 3036002927,
                                 3215031751,
                                 4294967291,
                                 4294967297,
                                 4759123141,
                                 4759123151,
                                 2152302898747,
                                 341550071728321,
                                 1000003ULL * 1000033,
                                 124246422648815633,
                                 2305843009213693951,
                                 3825123056546413051,
                                 12157665459056928801U,
                                 18446744073709551557U,
                                 18446744073709551615U};
constexpr std::pair<u64, u64> kTrialRanges[] = {{1, 300}, {4294967000, 4294967600}};

// One answer in this many is checked in full. Each check then costs a few percent of the CPU engine's time.
constexpr size_t kPrimeStride = 256;
constexpr size_t kOrderStride = 16;
constexpr size_t kCycleStride = 2048;

// Runs until it has once succeeded. Unlike std::call_once, it is safe to throw from on every platform.
class Trial {
 public:
  template <class Run>
  void pass(const Run& run) {
    const std::lock_guard lock(mutex_);
    if (!passed_) run();
    passed_ = true;
  }

 private:
  std::mutex mutex_;
  bool passed_ = false;
};

class CheckedNumbers : public NumberEngine {
 public:
  explicit CheckedNumbers(std::unique_ptr<NumberEngine> engine) : engine_(std::move(engine)) {}

  std::string name() const override { return engine_->name(); }

  std::vector<u8> test_primality(std::span<const u64> numbers) override {
    if (numbers.empty()) return {};
    primality_trial_.pass([&] { checked_primality(kTrialNumbers, 1); });
    return checked_primality(numbers, kPrimeStride);
  }

  std::vector<u64> find_orders(std::span<const u64> odd_numbers) override {
    if (odd_numbers.empty()) return {};
    for (const u64 number : odd_numbers) {
      if (number % 2 == 0) throw UsageError(fmt::format("2 has no order modulo {}, which is even", number));
    }
    order_trial_.pass([&] { checked_orders(kTrialNumbers, 1); });
    return checked_orders(odd_numbers, kOrderStride);
  }

  std::vector<DivisorCycle> find_cycles(u64 first, u64 last) override {
    if (last > kLargestCycleDivisor) throw UsageError(fmt::format("cycles end at 2^40, below {}", last));
    first = std::max<u64>(first, 3);
    if (last < first) return {};
    cycle_trial_.pass([&] {
      for (const auto& [from, to] : kTrialRanges) checked_cycles(from, to, 1);
    });
    return checked_cycles(first, last, kCycleStride);
  }

 private:
  // The sample moves from call to call, and always takes in the last answer, where a launch ends.
  auto sampler(size_t count, size_t stride) {
    const size_t phase = calls_.fetch_add(1, std::memory_order_relaxed) * 37 % stride;
    return [=](size_t i) { return (i & (stride - 1)) == phase || i + 1 == count; };
  }

  [[noreturn]] void fail(const std::string& what) const {
    throw Fault(fmt::format("{} failed a check: {}", name(), what));
  }
  void expect_count(size_t given, size_t expected) const {
    if (given != expected) fail(fmt::format("it gave {} answers where {} are due", given, expected));
  }
  [[noreturn]] void fail_order(u64 order, u64 number) const {
    fail(fmt::format("{} is not the order of 2 modulo {}", order, number));
  }

  // A false "composite" would end an exponent's search unseen, so every one is checked.
  std::vector<u8> checked_primality(std::span<const u64> numbers, size_t stride) {
    std::vector<u8> verdicts = engine_->test_primality(numbers);
    expect_count(verdicts.size(), numbers.size());
    const auto sampled = sampler(numbers.size(), stride);
    for (size_t i = 0; i < numbers.size(); ++i) {
      if ((verdicts[i] != 1 || sampled(i)) && verdicts[i] != static_cast<u8>(is_prime_by_gmp(numbers[i]))) {
        fail(fmt::format("it is wrong about whether {} is prime", numbers[i]));
      }
    }
    return verdicts;
  }

  std::vector<u64> checked_orders(std::span<const u64> numbers, size_t stride) {
    std::vector<u64> orders = engine_->find_orders(numbers);
    expect_count(orders.size(), numbers.size());
    const auto sampled = sampler(numbers.size(), stride);
    for (size_t i = 0; i < numbers.size(); ++i) {
      const bool right = sampled(i) ? is_order_of_two(orders[i], numbers[i])
                                    : orders[i] != 0 && power_of_two_modulo(orders[i], numbers[i]) <= 1;
      if (!right) fail_order(orders[i], numbers[i]);
    }
    return orders;
  }

  // A search may skip what the cycles cover, so no prime may be missing, doubled or left unanswered.
  std::vector<DivisorCycle> checked_cycles(u64 first, u64 last, size_t stride) {
    std::vector<DivisorCycle> cycles = engine_->find_cycles(first, last);
    first = std::max<u64>(first, 3);
    PrimeStream primes(first);
    u64 due = primes.next();
    const auto sampled = sampler(cycles.size(), stride);
    for (size_t i = 0; i < cycles.size(); ++i, due = primes.next()) {
      const auto [divisor, cycle] = cycles[i];
      if (divisor != due || due > last)
        fail(fmt::format("its cycles have {} where the primes have {}", divisor, due));
      if (cycle < 2 || (divisor - 1) % cycle != 0 || (sampled(i) && !is_order_of_two(cycle, divisor))) {
        fail_order(cycle, divisor);
      }
    }
    if (due <= last) fail(fmt::format("its cycles lack the prime {}", due));
    return cycles;
  }

  std::unique_ptr<NumberEngine> engine_;
  Trial primality_trial_;
  Trial order_trial_;
  Trial cycle_trial_;
  std::atomic<size_t> calls_ = 0;
};

}  // namespace

// Our own factoring only suggests the primes; GMP confirms each.
bool is_order_of_two(u64 order, u64 odd_number) {
  const auto is_period = [&](u64 exponent) { return power_of_two_modulo(exponent, odd_number) <= 1; };
  if (order == 0 || !is_period(order)) return false;
  for (u64 rest = order; rest > 1;) {
    const u64 prime = some_prime_factor(rest);
    if (!is_prime_by_gmp(prime) || rest % prime != 0 || is_period(order / prime)) return false;
    while (rest % prime == 0) rest /= prime;
  }
  return true;
}

std::unique_ptr<NumberEngine> with_checks(std::unique_ptr<NumberEngine> engine) {
  return std::make_unique<CheckedNumbers>(std::move(engine));
}

}  // namespace mersenne
