// The search kernels, over the arithmetic that was included before this file. A group sieves a segment and
// then powers its survivors. Groups on one compute unit drift apart, so that one's sieve, which waits on
// memory, overlaps another's arithmetic.
#include "kernels/search/counter.h"
#include "kernels/search/layout.h"
#include "kernels/search/power.h"
#include "kernels/search/sieve.h"
#include "kernels/search/survivors.h"

#ifndef SEARCH_GROUPS_PER_UNIT
#define SEARCH_GROUPS_PER_UNIT 3
#endif

// Groups go through a job's classes first, so that the last, shorter segments come last.
FUNCTION Segment locate_segment(SearchLaunch launch, SearchJob job, u32 h) {
  const u32 class_offset = (h * job.class_factor + job.class_shift) % launch.wheel;
  const u32 class_positions = job.full_turns + (class_offset < job.extra_k);
  const u32 length = (class_positions + launch.segments - 1) / launch.segments;
  const u32 first = min(group_id() / launch.class_count % launch.segments * length, class_positions);
  const u32 positions = min(length, class_positions - first);
  Segment segment = {class_offset + (u64)first * launch.wheel, positions, (positions + 31) / 32};
  return segment;
}

// What a group needs after its sieve. It stays in local memory and is read afresh at each use, since
// registers that held it would be missed by the arithmetic.
typedef struct {
  Ladder ladder;
  Candidate first;
  Candidate step;
  u64 span_offset;
  u32 piece;
  u32 positions;
  u32 tested;
} SegmentState;

FUNCTION void describe_segment(LOCAL SegmentState* state, SearchJob job, Segment segment, u32 wheel) {
  state->ladder = job.ladder;
  state->first = advance_candidate(make_candidate(job.q_low, job.q_high),
                                   candidate_product(2 * job.exponent, segment.offset), 1);
  state->step = candidate_product(2 * job.exponent, wheel);
  state->span_offset = job.span_offset + segment.offset;
  state->piece = job.piece;
  state->positions = segment.positions;
  state->tested = 0;
}

FUNCTION void power_positions(volatile LOCAL const SegmentState* state, const u32* positions, u32* words) {
  const Ladder ladder = {state->ladder.doublings, state->ladder.steps, state->ladder.start};
  const Candidate first = {state->first.high, state->first.low};
  const Candidate step = {state->step.high, state->step.low};
  Candidate candidates[POWER_BATCH];
  UNROLL for (u32 n = 0; n < POWER_BATCH; ++n) candidates[n] = advance_candidate(first, step, positions[n]);
  power_batch(ladder, candidates, words);
}

FUNCTION void tally_segment(GLOBAL SearchCounters* counters, SearchLaunch launch, SegmentState state) {
  add_to_counter(counters->positions, state.positions);
  add_to_counter(counters->offset_sum, state.positions * state.span_offset +
                                           (u64)state.positions * (state.positions - 1) / 2 * launch.wheel);
  add_to_counter(counters->tested, state.tested);
  if (group_id() == launch.sample_group) {
    counters->sample_span_offset = state.span_offset;
    counters->sample_positions = state.positions;
    counters->sample_survivors = state.tested;
  }
}

// The groups of a job share the checking of its roots, so each is checked once.
FUNCTION void check_roots(SearchLaunch launch, GLOBAL const SieveRoot* roots, GLOBAL const u32* seals,
                          GLOBAL SearchCounters* counters) {
  const u32 groups = launch.class_count * launch.segments;
  NO_UNROLL for (u32 i = group_id() % groups * SEARCH_GROUP_SIZE + local_id(); i < launch.roots_per_job;
                 i += groups * SEARCH_GROUP_SIZE) {
    if (seals[i] != seal_of_root(roots[i], launch.stamp)) atomic_add_u32(&counters->seal, 1U);
  }
}

// A root that it leaves unwritten keeps the seal of an earlier launch.
KERNEL(SEARCH_GROUP_SIZE, 1)
find_roots(SearchLaunch launch, GLOBAL const SearchJob* RESTRICT jobs, GLOBAL const u32* RESTRICT primes,
           GLOBAL SieveRoot* RESTRICT roots, GLOBAL u32* RESTRICT root_seals) {
  if (launch.seal != seal_of_launch(launch) || global_id() >= launch.job_count * launch.roots_per_job) return;
  const u32 job_index = launch.first_job + global_id() / launch.roots_per_job;
  const SearchJob job = jobs[job_index];
  if (job.seal != seal_of_job(job, job_index, launch.jobs_stamp)) return;
  const u32 index = global_id() % launch.roots_per_job;
  if (index >= launch.prime_count) {
    roots[global_id()] = idle_root();
  } else {
    const u32 entry = primes[launch.first_prime + index];
    if (!entry_is_whole(entry, launch.first_prime + index) || entry_value(entry) < 3) return;
    roots[global_id()] = find_root(job.exponent, job.q_low, job.q_high, launch.wheel, entry_value(entry));
  }
  root_seals[global_id()] = seal_of_root(roots[global_id()], launch.stamp);
}

// A group that meets a broken seal sieves an empty segment, and is missing from the tally. It does not return
// early, as PoCL miscompiles the barriers that follow.
KERNEL(SEARCH_GROUP_SIZE, SEARCH_GROUPS_PER_UNIT)
search_segments(SearchLaunch launch, GLOBAL const SearchJob* RESTRICT jobs,
                GLOBAL const u32* RESTRICT classes, GLOBAL const SieveRoot* RESTRICT roots,
                GLOBAL SearchCounters* counters, GLOBAL SearchMatch* matches,
                GLOBAL const u32* RESTRICT root_seals DYNAMIC_LOCAL_PARAMETER(u32, struck)) {
  DYNAMIC_LOCAL_DECLARATION(u32, struck);
  LOCAL_ARRAY(u32, ranks, SEARCH_GROUP_SIZE);
  LOCAL_ARRAY(SegmentState, state, 1);
  volatile LOCAL SegmentState* fresh = state;

  Segment segment = {0, 0, 0};
  bool admitted = false;
  if (launch.seal == seal_of_launch(launch)) {
    const u32 job_index = group_id() / (launch.class_count * launch.segments);
    if (job_index < launch.job_count) {
      const SearchJob job = jobs[launch.first_job + job_index];
      const u32 class_index = launch.first_class + group_id() % launch.class_count;
      const u32 class_entry = classes[class_index];
      admitted = job.seal == seal_of_job(job, launch.first_job + job_index, launch.jobs_stamp) &&
                 entry_is_whole(class_entry, class_index);
      roots += job_index * launch.roots_per_job;
      check_roots(launch, roots, root_seals + job_index * launch.roots_per_job, counters);
      if (admitted) segment = locate_segment(launch, job, entry_value(class_entry));
      if (local_id() == 0) describe_segment(state, job, segment, launch.wheel);
    }
  }
  sieve_segment(struck, segment, roots, admitted ? launch.lane_primes : 0, admitted ? launch.prime_count : 0);
  rank_columns(struck, segment.words, ranks);

  SurvivorWalk walk = start_walk(struck, ranks, POWER_BATCH);
  u32 tested = 0;
  for (; tested < walk.share; tested += POWER_BATCH) {
    // A batch that runs past the share repeats its first position, and reports nothing for the repeats.
    u32 positions[POWER_BATCH];
    UNROLL for (u32 n = 0; n < POWER_BATCH; ++n) {
      positions[n] =
          n == 0 || tested + n < walk.share ? take_survivor(&walk, struck, segment.words) : positions[0];
    }
    u32 words[POWER_BATCH];
    power_positions(state, positions, words);
    UNROLL for (u32 n = 0; n < POWER_BATCH; ++n) {
      if ((words[n] & launch.match_mask) != 0 || tested + n >= walk.share) continue;
      const SearchMatch match = {fresh->span_offset + (u64)positions[n] * launch.wheel, fresh->piece,
                                 words[n]};
      atomic_add_u32(&counters->seal, seal_of_match(match));
      const u32 slot = atomic_add_u32(&counters->match_count, 1U);
      if (slot < launch.match_capacity) matches[slot] = match;
    }
  }

  if (tested > 0) atomic_add_u32(&state->tested, min(tested, walk.share));
  group_barrier();
  if (admitted && local_id() == 0) tally_segment(counters, launch, state[0]);
  // So that even a launch with no position to tally shows.
  if (admitted && global_id() == 0) atomic_add_u32(&counters->seal, scrambled(launch.seal));
}
