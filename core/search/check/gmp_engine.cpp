#include "core/search/check/gmp_engine.h"

#include <algorithm>
#include <random>

#include "core/math/k_range.h"
#include "core/search/check/residues.h"
#include "core/search/check/segments.h"
#include "core/search/pieces.h"
#include "core/search/tiles.h"

namespace mersenne {
namespace {

constexpr KernelSpec kGmpKernels[] = {
    {"gmp", KernelFamily::Gmp, ResidueForm::DoubledPower, 0, kCandidateBits}};

// A sieve prime costs about a fifth of a powering, so it pays while it is below the length of a class.
SievePlan plan_gmp_sieve(const KernelSpec& /*kernel*/, u64 exponent, u64 count) {
  const u32 wheel = exponent < kSmallestTunedExponent || count < 100'000 ? 4 : 60;
  return {wheel, static_cast<u32>(std::min<u64>(count / wheel, kSmallPrimeLimit))};
}

// Powers the survivors of one segment, and gives their number.
u32 test_survivors(const WorkUnit& unit, u32 piece_index, u64 first_offset, const std::vector<u8>& survives,
                   SearchResult& result) {
  const Piece& piece = result.pieces[piece_index];
  const Span& span = unit.spans[piece.span];
  u32 tested = 0;
  for (u64 i = 0; i < survives.size(); ++i) {
    if (survives[i] == 0) continue;
    const u64 offset = first_offset + i * piece.wheel;
    const UInt256 q = candidate_at(span.exponent, span.k_first + offset);
    const auto word = static_cast<u32>(exact_residue(piece.kernel->form, span.exponent, q).low64());
    if (word_matches(word, unit.match_bits)) result.matches.push_back({piece_index, word, offset});
    ++tested;
  }
  return tested;
}

void search_ring_plainly(const RegionRun& run, RingPass& pass) {
  for (const Cell corner : tiles_of(run, pass)) {
    for (const Region& region : run.regions) {
      const std::vector<u8> in_ring = plain_sieve(pass.ring, region, corner, pass.tile, 0);
      const std::vector<u8> survives = plain_sieve(pass.ring, region, corner, pass.tile, pass.sieve_limit);
      pass.tile_sum += u64{mark_of_region(region)} * mark_of_tile(corner);
      pass.cells += std::ranges::count(in_ring, 1);
      for (u32 cell = 0; cell < survives.size(); ++cell) {
        if (survives[cell] == 0) continue;
        const u64 m = m_at(pass.ring.bounds(), region, corner.i + static_cast<i32>(cell % pass.tile.width),
                           corner.j + static_cast<i32>(cell / pass.tile.width));
        const UInt256 q = candidate_at(pass.ring.exponent, pass.ring.k_of(m));
        const auto word = static_cast<u32>(exact_residue(pass.kernel->form, pass.ring.exponent, q).low64());
        if (word_matches(word, run.match_bits)) pass.matches.push_back({m, word});
        ++pass.tested;
      }
      if (run.purpose == RegionRun::Purpose::Sample) pass.survives = survives;
    }
  }
}

}  // namespace

std::span<const KernelSpec> GmpEngine::kernels() { return kGmpKernels; }

SearchResult GmpEngine::search(const WorkUnit& unit) {
  SearchResult result;
  result.pieces = cut_into_pieces(unit, kGmpKernels, plan_gmp_sieve);
  if (unit.sample_seed) result.sample.emplace();
  std::minstd_rand random(unit.sample_seed.value_or(0));
  u64 segments = 0;
  for (u32 index = 0; index < result.pieces.size(); ++index) {
    const Piece& piece = result.pieces[index];
    for_each_sieved_segment(unit.spans[piece.span], piece, [&](u64 first, const std::vector<u8>& survives) {
      const auto count = static_cast<u32>(survives.size());
      const u32 tested = test_survivors(unit, index, first, survives, result);
      result.tally.add_segment(first, piece.wheel, count);
      result.tally.tested += tested;
      if (result.sample && piece.span < unit.asked_spans().size() && random() % ++segments == 0)
        result.sample = {index, first, count, tested};
    });
  }
  result.passes =
      cut_into_passes(unit, kGmpKernels, 1 << 16, [](const KernelSpec&, u64, double) { return 200U; });
  for (RingPass& pass : result.passes) search_ring_plainly(unit.runs[pass.run], pass);
  return result;
}

}  // namespace mersenne
