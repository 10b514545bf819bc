// The number kernels. Each gives one thread one item, and needs no local memory.
#include "kernels/numbers/cycles.h"
#include "kernels/numbers/layout.h"

// Whatever memory holds, none loops for ever or reaches outside its buffers: a number that is out of bounds
// gets the answer 0.
FUNCTION bool has_item(NumberLaunch launch) {
  return launch.seal == seal_of_number_launch(launch) && global_id() < launch.count;
}

KERNEL(64, 1) test_primality(NumberLaunch launch, GLOBAL const u64* numbers, GLOBAL NumberAnswer* verdicts) {
  if (!has_item(launch)) return;
  const u64 n = numbers[global_id()];
  verdicts[global_id()] = sealed_answer(n, is_prime_u64(n) ? 1 : 0, launch.stamp);
}

KERNEL(64, 1) find_orders(NumberLaunch launch, GLOBAL const u64* odd_numbers, GLOBAL NumberAnswer* orders) {
  if (!has_item(launch)) return;
  const u64 n = odd_numbers[global_id()];
  orders[global_id()] = sealed_answer(n, (n & 1) != 0 ? order_of_two(n) : 0, launch.stamp);
}

// Its lists need no seal, as find_cycles proves each cycle without trusting them.
KERNEL(64, 1)
list_factors(FactorListing listing, GLOBAL const PrimeWord* words, GLOBAL const u32* sieve_primes,
             GLOBAL u32* counts, GLOBAL u32* factors) {
  if (listing.seal != seal_of_listing(listing)) return;
  const u32 lanes = 1U << listing.lane_bits;
  const u32 which = listing.first + global_id() / lanes;
  if (which >= listing.end) return;
  const u32 sieve_prime = sieve_primes[which] | 1;
  for (u64 at =
           first_multiple_position(listing.segment, sieve_prime) + (u64)(global_id() % lanes) * sieve_prime;
       at < listing.segment.positions; at += (u64)lanes * sieve_prime) {
    const u32 position = (u32)at;
    const PrimeWord word = words[position / 32];
    if (!holds_prime(word, position)) continue;
    const u32 index = index_of_prime(word, position);
    if (index >= listing.segment.prime_count) continue;
    const u32 place = atomic_add_u32(&counts[index], 1U);
    if (place < kMostListedFactors) factors[place * listing.segment.prime_count + index] = sieve_prime;
  }
}

KERNEL(64, 1)
find_cycles(NumberLaunch launch, GLOBAL const u64* primes, GLOBAL const u32* counts,
            GLOBAL const u32* factors, GLOBAL NumberAnswer* cycles) {
  if (!has_item(launch)) return;
  const u32 i = global_id();
  const u64 q = primes[i];
  const u64 cycle =
      q >= 3 && (q & 1) != 0 ? cycle_from_factors(q, factors + i, counts[i], launch.count, true) : 0;
  cycles[i] = sealed_answer(q, cycle, launch.stamp);
}
