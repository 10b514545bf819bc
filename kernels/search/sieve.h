// A group sieves one segment in local memory: a set bit is a position struck. How many threads share a
// prime depends on how often it strikes.
#ifndef MERSENNE_KERNELS_SEARCH_SIEVE_H
#define MERSENNE_KERNELS_SEARCH_SIEVE_H

#include "kernels/search/roots.h"

#define TINY_PRIMES_A_PASS 8   // what the registers hold
#define LARGE_PRIMES_A_PASS 4  // loads in flight

typedef struct {
  u64 offset;  // of position 0, in its job
  u32 positions;
  u32 words;
} Segment;

// A negative difference has wrapped, and is the larger of the two.
FUNCTION u32 subtract_modulo(u32 a, u32 b, u32 modulus) { return min(a - b, mad_u32(1, a - b, modulus)); }

// Each thread writes whole words, its column of them, so this needs no atomics and no clearing first.
FUNCTION void strike_tiny_primes(LOCAL u32* struck, Segment segment, GLOBAL const SieveRoot* roots) {
  if (local_id() >= segment.words) return;
  NO_UNROLL for (u32 first = 0; first < SEARCH_TINY_PRIMES; first += TINY_PRIMES_A_PASS) {
    u32 prime[TINY_PRIMES_A_PASS];
    u32 pattern[TINY_PRIMES_A_PASS];
    u32 retreat[TINY_PRIMES_A_PASS];
    u32 bit[TINY_PRIMES_A_PASS];
    UNROLL for (u32 n = 0; n < TINY_PRIMES_A_PASS; ++n) {
      const SieveRoot root = load_root(roots, first + n);
      prime[n] = root.prime;
      pattern[n] = 1;
      for (u32 period = root.prime; period < 32; period *= 2) pattern[n] |= pattern[n] << period;
      retreat[n] = 32 * SEARCH_GROUP_SIZE % root.prime;
      bit[n] = subtract_modulo(first_strike(root, segment.offset), 32 * local_id() % root.prime, root.prime);
    }
    for (u32 word = local_id(); word < segment.words; word += SEARCH_GROUP_SIZE) {
      u32 mask = first == 0 ? 0 : struck[word];
      UNROLL for (u32 n = 0; n < TINY_PRIMES_A_PASS; ++n) {
        mask |= shift_left_clamped(pattern[n], bit[n]);
        bit[n] = subtract_modulo(bit[n], retreat[n], prime[n]);
      }
      struck[word] = mask;
    }
  }
}

// A lane takes every 32nd strike. These are `prime` words apart, at the same bit.
FUNCTION void strike_by_lanes(LOCAL u32* struck, Segment segment, GLOBAL const SieveRoot* roots, u32 end) {
  for (u32 i = SEARCH_TINY_PRIMES + local_id() / SEARCH_LANES; i < end;
       i += SEARCH_GROUP_SIZE / SEARCH_LANES) {
    const SieveRoot root = load_root(roots, i);
    const u32 position = first_strike(root, segment.offset) + local_id() % SEARCH_LANES * root.prime;
    const u32 mask = 1U << position % 32;
    u32 word = position / 32;
    NO_UNROLL for (; word + 3 * root.prime < segment.words; word += 4 * root.prime) {
      UNROLL for (u32 n = 0; n < 4; ++n) atomic_or_u32(&struck[word + n * root.prime], mask);
    }
    NO_UNROLL for (; word < segment.words; word += root.prime) atomic_or_u32(&struck[word], mask);
  }
}

FUNCTION void strike_alone(LOCAL u32* struck, Segment segment, SieveRoot root) {
  NO_UNROLL for (u32 at = first_strike(root, segment.offset); at < segment.positions; at += root.prime) {
    atomic_or_u32(&struck[at / 32], 1U << at % 32);
  }
}

FUNCTION void strike_large_primes(LOCAL u32* struck, Segment segment, GLOBAL const SieveRoot* roots,
                                  u32 begin, u32 end) {
  u32 i = begin + local_id();
  for (; i + (LARGE_PRIMES_A_PASS - 1) * SEARCH_GROUP_SIZE < end;
       i += LARGE_PRIMES_A_PASS * SEARCH_GROUP_SIZE) {
    SieveRoot loaded[LARGE_PRIMES_A_PASS];
    UNROLL for (u32 n = 0; n < LARGE_PRIMES_A_PASS; ++n) loaded[n] =
        load_root(roots, i + n * SEARCH_GROUP_SIZE);
    UNROLL for (u32 n = 0; n < LARGE_PRIMES_A_PASS; ++n) strike_alone(struck, segment, loaded[n]);
  }
  for (; i < end; i += SEARCH_GROUP_SIZE) strike_alone(struck, segment, load_root(roots, i));
}

// Every thread of the group calls this. Bits past the last position end up struck.
FUNCTION void sieve_segment(LOCAL u32* struck, Segment segment, GLOBAL const SieveRoot* roots,
                            u32 lane_primes, u32 prime_count) {
  strike_tiny_primes(struck, segment, roots);
  group_barrier();
  if (local_id() == 0 && segment.positions % 32 != 0) {
    atomic_or_u32(&struck[segment.words - 1], ~0U << segment.positions % 32);
  }
  strike_by_lanes(struck, segment, roots, lane_primes);
  strike_large_primes(struck, segment, roots, lane_primes, prime_count);
  group_barrier();
}

#endif
