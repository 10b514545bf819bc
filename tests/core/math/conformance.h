// What every number engine must get right, on any device.
#pragma once

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "core/base/big_integer.h"
#include "core/math/checked_numbers.h"
#include "core/math/cycle_stream.h"
#include "core/math/factors.h"
#include "tests/support/program.h"

namespace mersenne {

inline u64 prime_after(u64 number) {
  mpz_class prime;
  mpz_nextprime(prime.get_mpz_t(), to_mpz(number).get_mpz_t());
  return to_uint256(prime).low64();
}

// By definition.
inline u64 order_by_doubling(u64 odd_number) {
  u64 order = 1;
  for (u64 power = 2 % odd_number; power > 1; power = 2 * power % odd_number) ++order;
  return order;
}

inline void expect_primality(NumberEngine& engine, const std::vector<u64>& numbers) {
  const std::vector<u8> verdicts = engine.test_primality(numbers);
  ASSERT_EQ(verdicts.size(), numbers.size());
  for (size_t i = 0; i < numbers.size(); ++i)
    ASSERT_EQ(verdicts[i], is_prime_by_gmp(numbers[i])) << numbers[i];
}

inline void expect_orders(NumberEngine& engine, const std::vector<u64>& numbers) {
  const std::vector<u64> orders = engine.find_orders(numbers);
  ASSERT_EQ(orders.size(), numbers.size());
  for (size_t i = 0; i < numbers.size(); ++i)
    ASSERT_TRUE(is_order_of_two(orders[i], numbers[i])) << numbers[i];
}

inline void expect_cycles(NumberEngine& engine, u64 first, u64 last) {
  u64 prime = prime_after(std::max<u64>(first, 3) - 1);
  for (const auto& [divisor, cycle] : engine.find_cycles(first, last)) {
    ASSERT_EQ(divisor, prime);
    ASSERT_LE(divisor, last);
    ASSERT_TRUE(is_order_of_two(cycle, divisor)) << divisor;
    prime = prime_after(prime);
  }
  EXPECT_GT(prime, last);
}

inline void expect_right_primality(NumberEngine& engine) {
  std::vector<u64> numbers(70001);  // more than one launch
  std::iota(numbers.begin(), numbers.end(), 0);
  for (const u64 edge : {u64{1} << 32, u64{4759123141}, u64{1} << 63, ~u64{0} - 200}) {
    for (u64 offset = 0; offset <= 400; ++offset) numbers.push_back(edge - 200 + offset);
  }
  // The least strong pseudoprimes to the first prime bases, and a factor of each of Sinclair's bases.
  numbers.insert(numbers.end(), {1373653, 25326001, 3215031751, 2152302898747, 3474749660383, 341550071728321,
                                 3825123056546413051, 407521, 299210837});
  std::mt19937_64 random(1);
  for (int i = 0; i < 3000; ++i) {
    const u64 prime = prime_after(random() >> (34 + i % 28));
    numbers.insert(numbers.end(), {prime_after(random() >> (1 + i % 60)), prime * (2 * prime - 1), random()});
  }
  expect_primality(engine, numbers);
  for (const size_t count : {0, 1, 63, 65, 257}) expect_primality(engine, std::vector<u64>(count, 138000001));
}

inline void expect_right_orders(NumberEngine& engine) {
  std::vector<u64> numbers;
  std::vector<u64> orders;
  for (u64 n = 1; n < 4700; n += 2) orders.push_back(order_by_doubling(numbers.emplace_back(n)));
  for (u64 bits = 2; bits <= 64; ++bits) {
    numbers.push_back(~u64{0} >> (64 - bits));
    orders.push_back(bits);
  }
  numbers.insert(numbers.end(), {124246422648815633, 1921661359223, 1093 * 1093, 3511 * 3511});
  orders.insert(orders.end(), {66362159, 100043, 364, 1755});
  EXPECT_EQ(engine.find_orders(numbers), orders);

  numbers = {4294967291ULL * 4294967291, 4294967291ULL * 4294967279, 2642239ULL * 2642239 * 2642239};
  std::mt19937_64 random(2);
  for (int i = 0; i < 250; ++i) {
    const u64 prime = prime_after(random() >> (43 + i % 16));
    numbers.insert(numbers.end(), {random() >> i % 40 | 1, prime_after(random() >> (1 + i % 40)),
                                   prime * prime * (i % 2 == 0 ? prime : prime_after(prime))});
  }
  expect_orders(engine, numbers);
}

inline void expect_right_cycles_at_edges(NumberEngine& engine) {
  for (u64 first = 0; first < 8; ++first) {
    for (u64 last = 0; last < 8; ++last) expect_cycles(engine, first, last);
  }
  expect_cycles(engine, 114, 126);
  for (const u64 edge : {u64{1} << 32, u64{1} << 34, kLargestCycleDivisor - 10000}) {
    expect_cycles(engine, edge - 10000, edge + 10000);
  }
  // For these, q - 1 has the most odd primes possible, is twice a square, or has no odd prime.
  for (const u64 prime : {u64{200560490131}, u64{883}, u64{19}, u64{65537}})
    expect_cycles(engine, prime, prime);
}

inline void expect_known_cycle_digest(NumberEngine& engine) {
  std::string text;
  std::vector<DivisorCycle> streamed;
  const auto deliver = [&](std::span<const DivisorCycle> cycles, u64 reached) {
    EXPECT_LE(cycles.back().divisor, reached);
    streamed.insert(streamed.end(), cycles.begin(), cycles.end());
    for (const auto& [divisor, cycle] : cycles)
      text += std::to_string(divisor) + ',' + std::to_string(cycle) + '\n';
  };
  process_cycles(engine, 0, 4000000, [&](std::vector<DivisorCycle> cycles, u64 reached) {
    return [&deliver, kept = std::move(cycles), reached] { deliver(kept, reached); };
  });
  EXPECT_EQ(streamed.size(), 283145);
  EXPECT_EQ(sha256_of(text), "8639658e3a8af3bc813b0e3e2bf86a20666cd2362a5c8ed9fa65b9e6613c4986");
  EXPECT_TRUE(engine.find_cycles(0, 4000000) == streamed);  // several segments in one call
}

}  // namespace mersenne
