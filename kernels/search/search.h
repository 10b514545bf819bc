// The search kernels, over the arithmetic that was included before this file. A group sieves a segment and
// then powers its survivors. Groups on one compute unit drift apart, so that one's sieve, which waits on
// memory, overlaps another's arithmetic.
#include "kernels/search/layout.h"
#include "kernels/search/power.h"
#include "kernels/search/sieve.h"
#include "kernels/search/survivors.h"

#ifndef SEARCH_GROUPS_PER_UNIT
#define SEARCH_GROUPS_PER_UNIT 3
#endif

// Gives the old low word.
FUNCTION u32 add_to_counter(GLOBAL u32* counter, u64 value) {
  const u32 old = atomic_add_u32(&counter[0], (u32)value);
  const u32 high = (u32)((value + old) >> 32);
  if (high != 0) atomic_add_u32(&counter[1], high);
  return old;
}

// Groups go through a job's classes first, so that the last, shorter segments come last.
FUNCTION Segment locate_segment(SearchLaunch launch, SearchJob job, GLOBAL const u32* RESTRICT classes) {
  const u32 h = classes[launch.first_class + group_id() % launch.class_count];
  const u32 class_offset = (h * job.class_factor + job.class_shift) % launch.wheel;
  const u32 class_positions = job.full_turns + (class_offset < job.extra_k);
  const u32 length = (class_positions + launch.segments - 1) / launch.segments;
  const u32 first = min(group_id() / launch.class_count % launch.segments * length, class_positions);
  const u32 positions = min(length, class_positions - first);
  Segment segment = {class_offset + (u64)first * launch.wheel, positions, (positions + 31) / 32};
  return segment;
}

FUNCTION void tally_segment(GLOBAL SearchCounters* counters, SearchLaunch launch, u64 span_offset,
                            u32 positions, u32 tested) {
  add_to_counter(counters->positions, positions);
  add_to_counter(counters->offset_sum,
                 positions * span_offset + (u64)positions * (positions - 1) / 2 * launch.wheel);
  add_to_counter(counters->tested, tested);
  if (group_id() == launch.sample_group) {
    counters->sample_span_offset = span_offset;
    counters->sample_positions = positions;
    counters->sample_survivors = tested;
  }
}

KERNEL(SEARCH_MAX_GROUP_SIZE, 1)
find_roots(SearchLaunch launch, GLOBAL const SearchJob* RESTRICT jobs, GLOBAL const u32* RESTRICT primes,
           GLOBAL SieveRoot* RESTRICT roots) {
  if (global_id() >= launch.job_count * launch.roots_per_job) return;
  const SearchJob job = jobs[launch.first_job + global_id() / launch.roots_per_job];
  const u32 index = global_id() % launch.roots_per_job;
  roots[global_id()] =
      index < launch.prime_count
          ? find_root(job.exponent, job.q_low, job.q_high, launch.wheel, primes[launch.first_prime + index])
          : idle_root();
}

// Local memory holds a rank for each thread, a count, and the segment's words.
KERNEL(SEARCH_MAX_GROUP_SIZE, SEARCH_GROUPS_PER_UNIT)
search_segments(SearchLaunch launch, GLOBAL const SearchJob* RESTRICT jobs,
                GLOBAL const u32* RESTRICT classes, GLOBAL const SieveRoot* RESTRICT roots,
                GLOBAL SearchCounters* counters,
                GLOBAL SearchMatch* matches DYNAMIC_LOCAL_PARAMETER(u32, scratch)) {
  DYNAMIC_LOCAL_DECLARATION(u32, scratch);
  LOCAL u32* ranks = scratch;
  LOCAL u32* group_tested = scratch + SEARCH_MAX_GROUP_SIZE;
  LOCAL u32* struck = group_tested + 1;

  const u32 job_index = group_id() / (launch.class_count * launch.segments);
  const SearchJob job = jobs[launch.first_job + job_index];
  const Segment segment = locate_segment(launch, job, classes);
  if (local_id() == 0) *group_tested = 0;
  sieve_segment(struck, segment, roots + job_index * launch.roots_per_job, launch.lane_primes,
                launch.prime_count);
  rank_columns(struck, segment.words, ranks);

  const Candidate first = advance_candidate(make_candidate(job.q_low, job.q_high),
                                            candidate_product(2 * job.exponent, segment.offset), 1);
  const Candidate step = candidate_product(2 * job.exponent, launch.wheel);
  SurvivorWalk walk = start_walk(struck, ranks, POWER_BATCH);
  u32 tested = 0;
  while (walk.remaining > 0) {
    const u32 taken = min(walk.remaining, (u32)POWER_BATCH);
    u32 positions[POWER_BATCH];
    Candidate candidates[POWER_BATCH];
    u32 words[POWER_BATCH];
    UNROLL for (u32 n = 0; n < POWER_BATCH; ++n) {
      positions[n] = n == 0 || n < taken ? take_survivor(&walk, struck, segment.words) : positions[0];
      candidates[n] = advance_candidate(first, step, positions[n]);
    }
    power_batch(job.ladder, candidates, words);
    tested += taken;
    UNROLL for (u32 n = 0; n < POWER_BATCH; ++n) {
      if ((words[n] & launch.match_mask) != 0 || n >= taken) continue;
      const SearchMatch match = {job.span_offset + segment.offset + (u64)positions[n] * launch.wheel,
                                 job.piece, words[n]};
      const u32 slot = add_to_counter(counters->match_count, 1);
      if (slot < launch.match_capacity) matches[slot] = match;
    }
  }

  if (tested > 0) atomic_add_u32(group_tested, tested);
  group_barrier();
  if (local_id() == 0) {
    tally_segment(counters, launch, job.span_offset + segment.offset, segment.positions, *group_tested);
  }
}
