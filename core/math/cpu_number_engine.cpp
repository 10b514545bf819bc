// The kernels' own arithmetic, compiled as host C++ and spread over the cores.
#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "core/math/checked_numbers.h"
#include "core/math/prime_segment.h"

namespace mersenne {
namespace {

// Isolated, as the caller may hold a lock that its other tasks want.
template <class Work>
void for_each_index(size_t count, size_t grain, const Work& work) {
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(tbb::blocked_range<size_t>(0, count, grain),
                      [&](const tbb::blocked_range<size_t>& range) {
                        for (size_t i = range.begin(); i < range.end(); ++i) work(i);
                      });
  });
}

std::vector<DivisorCycle> cycles_of_segment(const PrimeSegment& segment) {
  const u32 prime_count = segment.layout.prime_count;
  std::vector<u8> counts(prime_count);
  const auto factors = std::make_unique_for_overwrite<u32[]>(size_t{prime_count} * kMostListedFactors);
  // One multiple in ten belongs to a prime, at random, so they are gathered without a branch.
  std::vector<u32> hits(prime_count + 1);
  for (const u32 sieve_prime : segment.sieve_primes()) {
    size_t hit_count = 0;
    for (u32 position = first_multiple_position(segment.layout, sieve_prime);
         position < segment.layout.positions; position += sieve_prime) {
      hits[hit_count] = position;
      hit_count += holds_prime(segment.words[position / 32], position);
    }
    for (const u32 position : std::span(hits).first(hit_count)) {
      const u32 index = index_of_prime(segment.words[position / 32], position);
      factors[counts[index]++ * prime_count + index] = sieve_prime;
    }
  }
  std::vector<DivisorCycle> cycles(prime_count);
  for (u32 i = 0; i < prime_count; ++i) {
    const u64 prime = segment.primes[i];
    cycles[i] = {prime, cycle_from_factors(prime, &factors[i], counts[i], prime_count, false)};
  }
  return cycles;
}

class CpuNumberEngine : public NumberEngine {
 public:
  std::string name() const override { return "cpu"; }

  std::vector<u8> test_primality(std::span<const u64> numbers) override {
    std::vector<u8> verdicts(numbers.size());
    for_each_index(numbers.size(), 1024, [&](size_t i) { verdicts[i] = is_prime_u64(numbers[i]); });
    return verdicts;
  }

  std::vector<u64> find_orders(std::span<const u64> odd_numbers) override {
    std::vector<u64> orders(odd_numbers.size());
    for_each_index(orders.size(), 16, [&](size_t i) { orders[i] = order_of_two(odd_numbers[i]); });
    return orders;
  }

  std::vector<DivisorCycle> find_cycles(u64 first, u64 last) override {
    constexpr u64 kSegmentLength = u64{1} << 20;  // its lists stay in the second-level cache
    std::vector<std::vector<DivisorCycle>> parts((last - first) / kSegmentLength + 1);
    for_each_index(parts.size(), 1, [&](size_t i) {
      const u64 start = first + i * kSegmentLength;
      parts[i] = cycles_of_segment(PrimeSegment(start, std::min(last, start + kSegmentLength - 1)));
    });
    std::vector<DivisorCycle> cycles = std::move(parts.front());
    for (const auto& part : std::span(parts).subspan(1))
      cycles.insert(cycles.end(), part.begin(), part.end());
    return cycles;
  }
};

}  // namespace

bool is_prime(u64 number) { return is_prime_u64(number); }

std::unique_ptr<NumberEngine> make_cpu_number_engine() {
  return with_checks(std::make_unique<CpuNumberEngine>());
}

}  // namespace mersenne
