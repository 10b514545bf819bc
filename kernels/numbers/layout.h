// What the host and the number kernels pass to each other.
#ifndef MERSENNE_KERNELS_NUMBERS_LAYOUT_H
#define MERSENNE_KERNELS_NUMBERS_LAYOUT_H

#include "kernels/numbers/cycles.h"
#include "kernels/seal.h"

typedef struct {
  u32 count;
  u32 stamp;
  u32 seal;
} NumberLaunch;

// Its seal takes in the number as the kernel read it, so it vouches for the upload too.
typedef struct {
  u64 value;
  u64 seal;
} NumberAnswer;

// The sieve primes with an index in [first, end). 2^lane_bits threads share the multiples of each.
typedef struct {
  CycleSegment segment;
  u32 first;
  u32 end;
  u32 lane_bits;
  u32 seal;
} FactorListing;

FUNCTION u32 seal_of_number_launch(NumberLaunch launch) { return seal_word(launch.stamp, launch.count); }

FUNCTION NumberAnswer sealed_answer(u64 number, u64 value, u32 stamp) {
  NumberAnswer answer = {value, seal_long(seal_long(stamp, number), value)};
  return answer;
}

FUNCTION u32 seal_of_listing(FactorListing listing) {
  const u32 seal = seal_word(seal_word(seal_long(1, listing.segment.first_half), listing.segment.positions),
                             listing.segment.prime_count);
  return seal_word(seal_word(seal_word(seal, listing.first), listing.end), listing.lane_bits);
}

#endif
