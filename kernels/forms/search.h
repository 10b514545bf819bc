// The search through forms, over the arithmetic that was included before this file. A group sieves a tile and
// then powers its survivors.
#include "kernels/forms/sieve.h"
#include "kernels/search/counter.h"
#include "kernels/search/power.h"
#include "kernels/search/survivors.h"

// What a group needs after its sieve, kept out of the registers that the arithmetic wants. Counted from the
// tile's corner, a cell has m + i_slope i + j_slope j + p (x_step^2 i^2 + d y_step^2 j^2).
typedef struct {
  u64 m;  // above the ring's lowest
  u64 i_slope;
  u64 j_slope;
  u64 mark;
  u32 cells;
  u32 tested;
} TileState;

FUNCTION void describe_tile(LOCAL TileState* state, RingBounds ring, Tile tile) {
  state->m = m_at(ring, tile.region, tile.corner.i, tile.corner.j) - ring.m_low;
  state->i_slope = (u64)x_at(ring, tile.region, tile.corner.i) * 2 * ring.x_step;
  state->j_slope = (u64)y_at(ring, tile.region, tile.corner.j) * 2 * ring.y_step * ring.d;
  state->mark = (u64)mark_of_region(tile.region) * mark_of_tile(tile.corner);
  state->cells = 0;
  state->tested = 0;
}

FUNCTION u64 m_of_position(volatile LOCAL const TileState* state, FormLaunch launch, u32 over_height,
                           u32 position) {
  const u32 column = mul_hi_u32(position / 32, over_height);
  const u32 i = 32 * column + position % 32;
  const u32 j = position / 32 - column * launch.height;
  const u32 u = launch.ring.x_step * i;
  const u32 v = launch.ring.y_step * j;
  return mad_wide_u32(launch.ring.exponent, u * u + launch.ring.d * v * v,
                      state->m + state->i_slope * i + state->j_slope * j);
}

// The groups share the adding up of all that the launch reads.
FUNCTION void add_checksum(FormLaunch launch, GLOBAL const u32* words, GLOBAL FormCounters* counters) {
  const u32 threads = launch.regions * launch.tiles * SEARCH_GROUP_SIZE;
  u32 sum = 0;
  NO_UNROLL for (u32 at = global_id(); at < launch.words; at += threads) sum += checksum_term(words[at], at);
  if (sum != 0) atomic_add_u32(&counters->checksum, sum);
}

FUNCTION Tile locate_tile(FormLaunch launch, GLOBAL const u32* words) {
  Tile tile;
  tile.offsets = (GLOBAL const LatticeOffset*)words;
  tile.row_primes = (GLOBAL const RowPrime*)(tile.offsets + launch.lattice_end);
  tile.bases = (GLOBAL const LatticeBasis*)(tile.row_primes + launch.row_end);
  GLOBAL const Region* regions = (GLOBAL const Region*)(tile.bases + launch.lattice_end);
  const u32 region = group_id() / launch.tiles;
  tile.region = regions[region];
  tile.corner = ((GLOBAL const Cell*)(regions + launch.regions))[group_id() - region * launch.tiles];
  tile.address = 0;
  return tile;
}

// A group that meets a broken seal does nothing, and is missing from the tally. It does not return early, as
// PoCL miscompiles the barriers that follow.
KERNEL_OF_SIZE(SEARCH_GROUP_SIZE, FORM_GROUPS_PER_UNIT)
search_tiles(FormLaunch launch, GLOBAL const u32* RESTRICT words, GLOBAL FormCounters* counters,
             GLOBAL SearchMatch* matches, GLOBAL u32* copied_tile DYNAMIC_LOCAL_PARAMETER(u32, struck)) {
  DYNAMIC_LOCAL_DECLARATION(u32, struck);
  LOCAL_ARRAY(u32, ranks, SEARCH_GROUP_SIZE);
  LOCAL_ARRAY(u32, fractions, FORM_MOST_ROW_PRIMES);
  LOCAL_ARRAY(TileState, state, 1);

  const bool admitted =
      launch.seal == seal_of_form_launch(launch) && group_id() < launch.regions * launch.tiles;
  Tile tile = {{0, 0, 0}, {0, 0}, 0, 0, 0, 0};  // NOLINT(modernize-use-nullptr): OpenCL C has none
  if (admitted) {
    tile = locate_tile(launch, words + launch.first_word);
    add_checksum(launch, words + launch.first_word, &counters[launch.counters]);
    if (local_id() == 0) describe_tile(state, launch.ring, tile);
  }
  tile.address = tile_address(struck);
  const u32 cells = sieve_tile(struck, launch, tile, fractions, admitted);
  if (cells > 0) atomic_add_u32(&state->cells, cells);
  const u32 tile_words = admitted ? launch.width / 32 * launch.height : 0;
  NO_UNROLL for (u32 word = local_id(); launch.copies_tile != 0 && word < tile_words;
                 word += SEARCH_GROUP_SIZE) copied_tile[word] = struck[word];
  rank_columns(struck, tile_words, ranks);

  const u32 over_height = 0xffffffffU / (launch.height | !admitted) + 1;
  SurvivorWalk walk = start_walk(struck, ranks, POWER_BATCH);
  u32 tested = 0;
  for (; tested < walk.share; tested += POWER_BATCH) {
    // A batch that runs past the share repeats its first position, and reports nothing for the repeats.
    u32 positions[POWER_BATCH];
    Candidate candidates[POWER_BATCH];
    UNROLL for (u32 n = 0; n < POWER_BATCH; ++n) {
      positions[n] =
          n == 0 || tested + n < walk.share ? take_survivor(&walk, struck, tile_words) : positions[0];
      candidates[n] = advance_candidate(
          make_candidate(launch.q_low, launch.q_high),
          make_candidate(m_of_position(state, launch, over_height, positions[n]), 0), launch.ring.exponent);
    }
    u32 residues[POWER_BATCH];
    power_batch(launch.ladder, candidates, residues);
    UNROLL for (u32 n = 0; n < POWER_BATCH; ++n) {
      if ((residues[n] & launch.match_mask) != 0 || tested + n >= walk.share) continue;
      const SearchMatch match = {launch.ring.m_low + m_of_position(state, launch, over_height, positions[n]),
                                 launch.counters, residues[n]};
      atomic_add_u32(&counters->match_seal, seal_of_match(match));
      const u32 slot = atomic_add_u32(&counters->match_count, 1U);
      if (slot < launch.match_capacity) matches[slot] = match;
    }
  }

  if (tested > 0) atomic_add_u32(&state->tested, min(tested, walk.share));
  group_barrier();
  if (admitted && local_id() == 0) {
    add_to_counter(counters[launch.counters].tile_sum, state->mark);
    add_to_counter(counters[launch.counters].cells, state->cells);
    add_to_counter(counters[launch.counters].tested, state->tested);
  }
}
