// What the host and the search kernels pass to each other.
//
// A job is a run of consecutive k of one exponent. Each searched class of a job is cut into segments, and
// one group sieves and tests one segment. All jobs of a launch have the same shape.
#ifndef MERSENNE_KERNELS_SEARCH_LAYOUT_H
#define MERSENNE_KERNELS_SEARCH_LAYOUT_H

#include "kernels/dialect.h"
#include "kernels/seal.h"
#include "kernels/search/ladder.h"

#define SEARCH_GROUP_SIZE 256U  // a constant, which saves registers and address arithmetic
#define SEARCH_FIXED_LOCAL_BYTES (4 * SEARCH_GROUP_SIZE + 128)  // beside the segment, at most
#define SEARCH_LANES 32                                         // threads that share a middling prime
#define SEARCH_TINY_PRIMES 16                                   // struck a word at a time
#define SEARCH_MAX_SEGMENT_POSITIONS (1U << 20)
#define SEARCH_MAX_CLASS_POSITIONS (1U << 24)  // in a job
#define SEARCH_MAX_SIEVE_LIMIT (1U << 24)

typedef struct {
  Ladder ladder;
  u64 exponent;
  u64 span_offset;  // of the job's first k
  u64 q_low;        // its first candidate
  u32 q_high;
  u32 piece;
  u32 full_turns;  // it has full_turns * wheel + extra_k values of k
  u32 extra_k;
  // The class whose (q - 1) / 2 is h modulo the wheel starts at h * class_factor + class_shift.
  u16 class_factor;
  u16 class_shift;
  u32 seal;
} SearchJob;

typedef struct {
  u32 first_job;
  u32 job_count;
  u32 wheel;
  u32 first_class;  // in the table of classes
  u32 class_count;
  u32 segments;     // in a class
  u32 first_prime;  // in the table of primes
  u32 prime_count;
  u32 roots_per_job;  // prime_count, but at least SEARCH_TINY_PRIMES
  u32 lane_primes;    // primes before this one are struck by SEARCH_LANES threads, later ones by one
  u32 match_mask;
  u32 match_capacity;
  u32 sample_group;  // past the last group for none
  u32 jobs_stamp;    // of the upload that holds its jobs
  u32 stamp;
  u32 seal;
} SearchLaunch;

// Where a prime strikes in any segment of a job. Residues modulo the prime are held as binary fractions of
// it, so that overflow does the reduction: see first_strike().
typedef struct __attribute__((aligned(16))) {
  u64 wheel_inverse;  // (1 / wheel modulo prime) / prime, times 2^64
  u32 root;  // (the position struck in a class that starts at offset 0, plus 1/2) / prime, times 2^32
  u32 prime;
} SieveRoot;

typedef struct {
  u64 span_offset;
  u32 piece;
  u32 residue_word;
} SearchMatch;

// The pairs of words are those of counter.h.
typedef struct {
  u32 positions[2];
  u32 offset_sum[2];
  u32 tested[2];
  u32 match_count;  // those dropped too
  u32 seal;         // the sum of seal_of_match() over them; a root with a broken seal spoils it
  u64 sample_span_offset;
  u32 sample_positions;
  u32 sample_survivors;
} SearchCounters;

FUNCTION u32 seal_of_job(SearchJob job, u32 index, u32 stamp) {
  u32 seal = seal_long(seal_word(stamp, index), job.ladder.doublings);
  seal = seal_word(seal_word(seal, job.ladder.steps), job.ladder.start);
  seal = seal_long(seal_long(seal_long(seal, job.exponent), job.span_offset), job.q_low);
  seal = seal_word(seal_word(seal_word(seal_word(seal, job.q_high), job.piece), job.full_turns), job.extra_k);
  return seal_word(seal, (u32)job.class_factor << 16 | job.class_shift);
}

FUNCTION u32 seal_of_launch(SearchLaunch launch) {
  u32 seal =
      seal_word(seal_word(seal_word(launch.stamp, launch.jobs_stamp), launch.first_job), launch.job_count);
  seal = seal_word(seal_word(seal_word(seal, launch.wheel), launch.first_class), launch.class_count);
  seal = seal_word(seal_word(seal_word(seal, launch.segments), launch.first_prime), launch.prime_count);
  seal = seal_word(seal_word(seal_word(seal, launch.roots_per_job), launch.lane_primes), launch.match_mask);
  return seal_word(seal_word(seal, launch.match_capacity), launch.sample_group);
}

FUNCTION u32 seal_of_root(SieveRoot root, u32 stamp) {
  return seal_word(seal_word(seal_long(stamp, root.wheel_inverse), root.root), root.prime);
}

FUNCTION u32 seal_of_match(SearchMatch match) {
  return scrambled(seal_word(seal_word(seal_long(1, match.span_offset), match.piece), match.residue_word));
}

#endif
