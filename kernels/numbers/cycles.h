// The cycles of all primes q = 2m + 1 in a segment. Instead of factoring each q - 1, a sieve walks the
// multiples of each odd prime r up to the root of m, and lists r under every m that belongs to a prime.
// What is left of m after those is 1 or prime.
#ifndef MERSENNE_KERNELS_NUMBERS_CYCLES_H
#define MERSENNE_KERNELS_NUMBERS_CYCLES_H

#include "kernels/numbers/order.h"

// For q <= 2^40: the product of the first 11 odd primes exceeds 2^39.
enum { kMostListedFactors = 10 };

// A segment's positions are m - first_half. Factor j of its prime i is listed at j * prime_count + i.
typedef struct {
  u64 first_half;
  u32 positions;
  u32 prime_count;
} CycleSegment;

// Says which of 32 positions belong to primes, and how many primes come before them.
typedef struct {
  u32 bits;
  u32 primes_before;
} PrimeWord;

FUNCTION u32 first_multiple_position(CycleSegment segment, u32 sieve_prime) {
  const u32 past = (u32)(segment.first_half % sieve_prime);
  return past == 0 ? 0 : sieve_prime - past;
}

FUNCTION bool holds_prime(PrimeWord word, u32 position) { return (word.bits >> position % 32 & 1) != 0; }

FUNCTION u32 index_of_prime(PrimeWord word, u32 position) {
  return word.primes_before + count_ones_u32(word.bits & ((1U << position % 32) - 1));
}

// With `prove`, nothing rests on the sieve: if the list lacks a factor that matters, the answer is 0.
FUNCTION u64 cycle_from_factors(u64 q, GLOBAL const u32* factors, u32 count, u32 stride, bool prove) {
  const OddModulus modulus = odd_modulus(q);
  // 2 is a square modulo q exactly when q is 1 or 7 modulo 8. That settles the twos, but for 1 modulo 8.
  const u64 multiple = q % 8 == 1 || q % 8 == 7 ? q / 2 : q - 1;
  OrderSearch search = {multiple, q % 8 == 1 ? multiple : multiple >> twos_in(multiple)};
  search = divide_out_prime(search, 2, modulus);
  for (u32 j = 0; j < count && j < kMostListedFactors; ++j) {
    const u32 factor = factors[j * stride];
    if (prove && !is_prime_u64(factor)) return 0;
    search = divide_out_prime(search, factor, modulus);
  }
  if (search.unfactored > 1) {
    if (prove && !is_prime_u64(search.unfactored)) return 0;
    search = divide_out_prime(search, search.unfactored, modulus);
  }
  return prove && modular_power_of_two(search.multiple, modulus) != modulus.one ? 0 : search.multiple;
}

#endif
