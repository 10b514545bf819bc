// Deals a segment's survivors out evenly, so that no lane idles, with no queue that could overflow and no
// assumption about the width of a wave. Survivors are ranked column by column, where column t is the words
// t, t + group size, ...; each thread finds the start of its run of ranks and walks on from there.
#ifndef MERSENNE_KERNELS_SEARCH_SURVIVORS_H
#define MERSENNE_KERNELS_SEARCH_SURVIVORS_H

#include "kernels/search/layout.h"

typedef struct {
  u32 word;
  u32 alive;  // its survivors that are not yet taken
  u32 share;  // how many this thread takes in all
} SurvivorWalk;

// Every thread of the group calls this. ranks[t] becomes the number of survivors in columns 0 to t.
FUNCTION void rank_columns(LOCAL const u32* struck, u32 words, LOCAL u32* ranks) {
  u32 count = 0;
  for (u32 word = local_id(); word < words; word += SEARCH_GROUP_SIZE) count += count_ones_u32(~struck[word]);
  ranks[local_id()] = count;
  group_barrier();
  for (u32 distance = 1; distance < SEARCH_GROUP_SIZE; distance *= 2) {
    if (local_id() >= distance) count += ranks[local_id() - distance];
    group_barrier();
    ranks[local_id()] = count;
    group_barrier();
  }
}

// Shares are whole batches, but for the last.
FUNCTION SurvivorWalk start_walk(LOCAL const u32* struck, LOCAL const u32* ranks, u32 batch) {
  const u32 total = ranks[SEARCH_GROUP_SIZE - 1];
  const u32 share = (total + batch * SEARCH_GROUP_SIZE - 1) / (batch * SEARCH_GROUP_SIZE) * batch;
  u32 skip = local_id() * share;
  SurvivorWalk walk = {0, 0, 0};
  if (skip >= total) return walk;
  walk.share = min(share, total - skip);

  for (u32 half_width = SEARCH_GROUP_SIZE / 2; half_width > 0; half_width /= 2) {
    if (ranks[walk.word + half_width - 1] <= skip) walk.word += half_width;
  }
  if (walk.word > 0) skip -= ranks[walk.word - 1];
  for (walk.alive = ~struck[walk.word]; count_ones_u32(walk.alive) <= skip; walk.alive = ~struck[walk.word]) {
    skip -= count_ones_u32(walk.alive);
    walk.word += SEARCH_GROUP_SIZE;
  }
  for (; skip > 0; --skip) walk.alive ^= 0x80000000U >> leading_zeros_u32(walk.alive);
  return walk;
}

// The position of the next survivor. There must be one left.
FUNCTION u32 take_survivor(SurvivorWalk* walk, LOCAL const u32* struck, u32 words) {
  while (walk->alive == 0) {
    walk->word += SEARCH_GROUP_SIZE;
    if (walk->word >= words) walk->word = (walk->word & (SEARCH_GROUP_SIZE - 1)) + 1;
    walk->alive = ~struck[walk->word];
  }
  const u32 bit = 31 - leading_zeros_u32(walk->alive);
  walk->alive ^= 1U << bit;
  return 32 * walk->word + bit;
}

#endif
