// The number kernels. Each gives one thread one item, and needs no local memory.
#include "kernels/numbers/cycles.h"

KERNEL(64, 1) test_primality(GLOBAL const u64* numbers, GLOBAL u64* verdicts, u32 count) {
  if (global_id() < count) verdicts[global_id()] = is_prime_u64(numbers[global_id()]) ? 1 : 0;
}

KERNEL(64, 1) find_orders(GLOBAL const u64* odd_numbers, GLOBAL u64* orders, u32 count) {
  if (global_id() < count) orders[global_id()] = order_of_two(odd_numbers[global_id()]);
}

// Takes the sieve primes with an index in [first, end). 2^lane_bits threads share the multiples of each.
KERNEL(64, 1)
list_factors(CycleSegment segment, GLOBAL const PrimeWord* words, GLOBAL const u32* sieve_primes, u32 first,
             u32 end, u32 lane_bits, GLOBAL u32* counts, GLOBAL u32* factors) {
  const u32 lanes = 1U << lane_bits;
  const u32 which = first + global_id() / lanes;
  if (which >= end) return;
  const u32 sieve_prime = sieve_primes[which];
  for (u32 position = first_multiple_position(segment, sieve_prime) + global_id() % lanes * sieve_prime;
       position < segment.positions; position += lanes * sieve_prime) {
    const PrimeWord word = words[position / 32];
    if (!holds_prime(word, position)) continue;
    const u32 index = index_of_prime(word, position);
    const u32 place = atomic_add_u32(&counts[index], 1U);
    if (place < kMostListedFactors) factors[place * segment.prime_count + index] = sieve_prime;
  }
}

KERNEL(64, 1)
find_cycles(GLOBAL const u64* primes, GLOBAL const u32* counts, GLOBAL const u32* factors, GLOBAL u64* cycles,
            u32 count) {
  const u32 i = global_id();
  if (i < count) cycles[i] = cycle_from_factors(primes[i], factors + i, counts[i], count, true);
}
