#include "core/search/check/pass_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/errors.h"
#include "core/base/stopwatch.h"
#include "core/math/factors.h"
#include "core/search/check/plain_sieve.h"
#include "core/search/check/residues.h"
#include "core/search/tiles.h"

namespace mersenne {
namespace {

void check_rings_are_those_asked_for(const WorkUnit& unit, std::span<const RingPass> passes) {
  for (u32 index = 0; index < unit.runs.size(); ++index) {
    const RegionRun& run = unit.runs[index];
    const u64 last_wanted = run.spot ? run.spot->k : run.ring.last_k;
    for (u64 next = run.spot ? run.spot->k : run.ring.first_k; next <= last_wanted;
         passes = passes.subspan(1)) {
      if (passes.empty()) throw Fault("the rings searched stop short of those asked for");
      const Ring& ring = passes.front().ring;
      if (passes.front().run != index || ring.form != run.ring.form || ring.exponent != run.ring.exponent ||
          ring.first_k < run.ring.first_k || ring.first_k > next || ring.last_k < next ||
          ring.last_k > run.ring.last_k) {
        throw Fault("the rings searched are not those asked for");
      }
      next = ring.last_k + 1;
    }
  }
  if (!passes.empty()) throw Fault("the rings searched are not those asked for");
}

class PassCheck {
 public:
  PassCheck(const RegionRun& run, const RingPass& pass, CheckedUnit& checked)
      : run_(run), pass_(pass), ring_(pass.ring), checked_(checked) {}

  void run() {
    const UInt256 first_q = candidate_at(ring_.exponent, ring_.first_k);
    if (pass_.kernel == nullptr || !pass_.kernel->reaches(first_q.bit_width()) ||
        !pass_.kernel->reaches(candidate_at(ring_.exponent, ring_.last_k).bit_width())) {
      fail("a kernel ran outside its range");
    }
    if (first_q <= pass_.sieve_limit) fail("the sieve could strike a factor");
    const std::vector<Cell> tiles = tiles_of(run_, pass_);
    if (run_.spot && tiles.size() != 1) fail("no tile holds a known candidate");
    if (pass_.tile_sum != tile_sum_of(run_.regions, tiles))
      fail("a tile never ran, or ran in another's place");
    check_counts();
    check_matches();
    if (run_.purpose == RegionRun::Purpose::Sample) check_sample(tiles.front());
  }

 private:
  [[noreturn]] void fail(std::string_view what) const {
    throw Fault(fmt::format("{}, in x^2 + {} y^2 for p = {}", what, ring_.form->d, ring_.exponent));
  }

  void check_counts() const {
    if (pass_.tested > pass_.cells) fail("it tested more cells than its ring has");
    if (run_.spot) return;
    // Only the cells that an ellipse passes through can count for more or less than their area.
    const auto regions = static_cast<double>(run_.regions.size());
    const double edges = 8.0 * (ring_.reach().i + ring_.reach().j + 2);
    if (std::abs(static_cast<double>(pass_.cells) - regions * ring_.cells()) > regions * edges)
      fail(fmt::format("its rings hold {} cells, not about {:.0f}", pass_.cells, regions * ring_.cells()));
    const Expectation survivors = expected_survivors(pass_);
    if (!is_plausible(pass_.tested, survivors))
      fail(fmt::format("{} cells survived the sieve, where at least {:.0f} should", pass_.tested,
                       survivors.least));
  }

  bool was_spared(const UInt256& q) const {
    for (const u32 prime : small_odd_primes()) {
      if (prime > std::min(pass_.sieve_limit, pass_.tile.width - 1)) break;
      if (ring_.form->splits(prime) && q % prime == 0) return true;
    }
    return false;
  }

  void check_matches() {
    if (pass_.matches.size() > pass_.tested || (run_.match_bits == 0 && pass_.matches.size() != pass_.tested))
      fail(fmt::format("it reported {} candidates, having tested {}", pass_.matches.size(), pass_.tested));
    std::vector<UInt256> near_misses;
    bool found_spot = false;
    for (const CellMatch& match : pass_.matches) {
      const u64 k = ring_.k_of(match.m);
      const UInt256 q = candidate_at(ring_.exponent, k);
      if (match.m % 2 != 0 || k < ring_.first_k || k > ring_.last_k || !ring_.form->has(q))
        fail("it reported a candidate outside the ring");
      if (was_spared(q)) fail(fmt::format("its sieve spared a multiple of a sieve prime, at k = {}", k));
      if (!confirm_match(*pass_.kernel, ring_.exponent, k, match.residue_word, run_.match_bits)) {
        near_misses.push_back(q);
      } else if (run_.spot) {
        found_spot |= k == run_.spot->k;
      } else if (divisor_is_factor(ring_.exponent, q)) {
        checked_.ks_in_regions.push_back(k);
      }
    }
    checked_.recomputed += pass_.matches.size();
    if (run_.purpose == RegionRun::Purpose::KnownDivisor && !found_spot)
      throw MissedKnownDivisor(fmt::format("it missed the known divisor {} of M{}",
                                           candidate_at(ring_.exponent, run_.spot->k).to_string(),
                                           ring_.exponent));
    if (!run_.spot) count_near_misses(near_misses);
  }

  // A composite candidate may lie in several regions. Among a large share of them, its copies would be
  // counted.
  void count_near_misses(std::span<const UInt256> near_misses) {
    if (16 * run_.regions.size() > region_numbers(ring_.exponent) ||
        !has_even_residues({ring_.exponent, ring_.first_k}, {.count = ring_.k_count()}, run_.match_bits)) {
      return;
    }
    const auto tested = static_cast<double>(pass_.tested - (pass_.matches.size() - near_misses.size()));
    const NearMissCount count{pass_.kernel, near_misses.size(),
                              expected_near_misses({tested, tested}, run_.match_bits)};
    if (!is_plausible(count.seen, count.expected)) fail(describe(count));
    auto total = std::ranges::find(checked_.near_misses, pass_.kernel, &NearMissCount::kernel);
    if (total == checked_.near_misses.end()) total = checked_.near_misses.insert(total, {pass_.kernel});
    total->seen += count.seen;
    total->expected += count.expected;
    for (const UInt256& q : near_misses) checked_.mark_near_miss(ring_.exponent, q);
  }

  void check_sample(Cell corner) {
    const Stopwatch stopwatch;
    const Region& region = run_.regions.front();
    const std::vector<u8> in_ring = plain_sieve(ring_, region, corner, pass_.tile, 0);
    const std::vector<u8> must_survive = plain_sieve(ring_, region, corner, pass_.tile, pass_.sieve_limit);
    checked_.sample_seconds += stopwatch.seconds();
    if (pass_.survives.size() != in_ring.size() ||
        pass_.cells != static_cast<u64>(std::ranges::count(in_ring, 1)) ||
        pass_.tested != static_cast<u64>(std::ranges::count(pass_.survives, 1))) {
      fail("its sampled tile does not have the cells that it counted");
    }
    const Cell spot = run_.spot->cell;
    if (pass_.survives[static_cast<size_t>(spot.j - corner.j) * pass_.tile.width + (spot.i - corner.i)] == 0)
      fail(fmt::format("its sieve struck the prime {}",
                       candidate_at(ring_.exponent, run_.spot->k).to_string()));
    for (size_t cell = 0; cell < in_ring.size(); ++cell) {
      if (pass_.survives[cell] < must_survive[cell])
        fail("its sieve struck a cell that no sieve prime divides");
      if (pass_.survives[cell] > in_ring[cell]) fail("it tested a cell outside the ring");
    }
  }

  const RegionRun& run_;
  const RingPass& pass_;
  const Ring& ring_;
  CheckedUnit& checked_;
};

}  // namespace

void check_passes(const WorkUnit& unit, const SearchResult& result, CheckedUnit& checked) {
  check_rings_are_those_asked_for(unit, result.passes);
  for (const RingPass& pass : result.passes) PassCheck(unit.runs[pass.run], pass, checked).run();
}

}  // namespace mersenne
