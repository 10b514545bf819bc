// What an engine is asked, and what it answers. An answer carries the evidence that lets it be checked.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/base/uint256.h"
#include "core/search/forms.h"
#include "kernels/search/kernel_spec.h"

namespace mersenne {

// The candidates of one odd prime exponent at k = k_first + offset, for 0 <= offset < count.
struct Span {
  u64 exponent = 0;
  UInt256 k_first;
  u64 count = 0;              // at least 1
  bool last_quarter = false;  // only those that are 23 modulo 24, for p >= 13
};

// A candidate's place in a region.
struct Spot {
  Cell cell{};
  u64 k = 0;
};

// The cells of a ring in some regions, up to last_k_for_forms().
struct RegionRun {
  // Every run but work is the checker's, and has one region and a spot. Only the tile that holds it is
  // searched.
  enum class Purpose : u8 { Work, KnownDivisor, Sample };

  Ring ring;
  std::vector<Region> regions;
  unsigned match_bits = 32;  // as for spans
  Purpose purpose = Purpose::Work;
  std::optional<Spot> spot;
};

// Many exponents with short ranges, or a slice of one long range.
struct WorkUnit {
  std::vector<Span> spans;
  // Taken wherever it reaches. With none, the engine takes its fastest kernel.
  std::optional<KernelFamily> family;
  // One of the engine's own kernels, taken wherever it reaches, ahead of `family`. For known-answer tests.
  const KernelSpec* kernel = nullptr;
  // A candidate matches when this many low bits of its residue word are zero (0 to 32).
  unsigned match_bits = 32;
  // Asks for a SieveSample, and picks its segment.
  std::optional<u64> sample_seed;
  // So many of the last spans are the checker's: short windows around known divisors. They are searched like
  // the others, but never sampled.
  u32 known_spans = 0;
  std::vector<RegionRun> runs;

  std::span<const Span> asked_spans() const { return std::span(spans).first(spans.size() - known_spans); }
};

// A part of a span that was searched in one way. In order, the pieces tile the spans.
struct Piece {
  u32 span = 0;
  // The classes are k modulo this: 4, 12, 60, 420 or 4620. A class is searched unless its q are 3 or 5
  // modulo 8, or multiples of an odd prime that divides the wheel. At least 12 for a last quarter.
  u32 wheel = 4;
  u64 offset = 0;
  u64 count = 0;
  // Multiples of the primes up to this are struck, and nothing else is. Below the piece's smallest q.
  u32 sieve_limit = 0;
  const KernelSpec* kernel = nullptr;
};

// A hit or a near miss. They take one path through an engine, so checking near misses vouches for hits.
// Every divisor has the word 0; so has one other candidate in 2^32.
struct Match {
  u32 piece = 0;
  u32 residue_word = 0;  // see ResidueForm
  u64 offset = 0;        // from the span's k_first
};

// A running count of near misses starts over after so many, so that a late fault stands out. A device that
// has passed two such runs in a row has been seen sound in the first.
inline constexpr double kNearMissRun = 20'000;

// Added up by each segment as it finishes, over the k of the searched classes, struck or not.
struct Tally {
  u64 positions = 0;
  u64 offset_sum = 0;  // modulo 2^64; shows a segment that ran in another's place
  u64 tested = 0;      // the positions that survived the sieve, counted as they are powered

  // A segment holds the offsets first_offset + wheel * i, for i < count.
  constexpr void add_segment(u64 first_offset, u32 wheel, u64 count) {
    positions += count;
    offset_sum += count * first_offset + wheel * static_cast<u64>(u128{count} * (count - 1) / 2);
  }
  friend constexpr bool operator==(const Tally&, const Tally&) = default;
};

// How many of one segment's positions, first_offset + wheel * i for i < count, survived the sieve.
struct SieveSample {
  u32 piece = 0;
  u64 first_offset = 0;  // from the span's k_first
  u32 count = 0;         // may be 0 in a piece shorter than its wheel
  u32 survivors = 0;
};

struct TileShape {
  u32 width = 0;
  u32 height = 0;
};

// A match at the candidate 1 + p m. See Ring::k_of().
struct CellMatch {
  u64 m = 0;
  u32 residue_word = 0;
};

// A part of a run's ring that one kernel searched, in all of the run's regions. In order, they tile the ring.
struct RingPass {
  u32 run = 0;
  Ring ring;
  const KernelSpec* kernel = nullptr;
  TileShape tile;
  // Only multiples of the primes up to this are struck, and it is below the ring's smallest q. Of the primes
  // with a root of -d that are also below the tile's width, every multiple is.
  u32 sieve_limit = 0;

  // Added up by each tile as it finishes.
  u64 tile_sum = 0;  // see tile_sum_of()
  u64 cells = 0;     // in the ring, struck or not
  u64 tested = 0;
  std::vector<CellMatch> matches;
  std::vector<u8> survives;  // for a sample: 1 for each cell of its tile that does, row by row
};

struct SearchResult {
  std::vector<Piece> pieces;
  std::vector<Match> matches;  // in any order
  Tally tally;
  std::optional<SieveSample> sample;
  // Matches were dropped for lack of room. The result is void: split the unit and search again.
  bool overflowed = false;
  std::vector<RingPass> passes;
  double seconds_rested = 0;  // under --duty, before the search began; no speed may count them
};

}  // namespace mersenne
