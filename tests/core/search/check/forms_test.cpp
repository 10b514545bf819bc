// The mathematics of the search through forms, by brute force, and the checks on its results.

#include <gmock/gmock.h>

#include <set>

#include "core/math/factors.h"
#include "core/math/primes.h"
#include "core/math/small_modulus.h"
#include "core/search/check/gmp_engine.h"
#include "core/search/check/result_check.h"
#include "core/search/check/spots.h"
#include "core/search/check/unit_checker.h"
#include "core/search/tiles.h"

namespace mersenne {
namespace {

using testing::HasSubstr;

TEST(Forms, BothTheoremsHoldForEveryPrimeBelowTenMillion) {
  constexpr i64 kLimit = 10'000'000;
  for (const Form* form : kForms) {
    std::vector<bool> is_value(kLimit);
    const auto holds = [&](i64 x, i64 y) {
      return form == &kCubicForm ? (x - 2) % 12 == 0 && (y - 1) % 4 == 0 : (x - 1 - 4 * y) % 8 == 0;
    };
    for (i64 x = -3200; x <= 3200; ++x) {
      for (i64 y = -610; y <= 610; ++y) {
        if (holds(x, y) && x * x + form->d * y * y < kLimit) is_value[x * x + form->d * y * y] = true;
      }
    }
    u64 powers = 0;
    for (const u64 q : primes_between(3, kLimit - 1)) {
      if (!form->has(q)) continue;
      const bool two_is_a_power = small_power(2, (q - 1) / form->power, q) == 1;
      ASSERT_EQ(is_value[q], two_is_a_power) << q;
      powers += two_is_a_power ? 1 : 0;
    }
    EXPECT_GT(powers, 20'000U);
  }
}

TEST(Forms, SquareRootsAreRight) {
  for (const u64 prime : {3U, 17U, 97U, 257U, 65537U}) {
    u64 squares = 0;
    for (u64 value = 0; value < prime; ++value) {
      const std::optional<u64> root = small_square_root(value, prime);
      ASSERT_TRUE(!root || *root * *root % prime == value) << value;
      squares += root ? 1 : 0;
    }
    EXPECT_EQ(squares, prime / 2);
  }
}

// The exponents are of each class modulo 12, so that 1 + d t^2 = 0 has roots for both forms, one or none.
TEST(Forms, EveryPrimeThatMeetsTheConditionsHasACellInItsRing) {
  for (const u64 p : {13, 17, 19, 23, 101, 1009}) {
    for (const Form* form : kForms) {
      const std::vector<Region> regions = regions_of(*form, p, 0, region_numbers(p));
      for (const auto& [first_k, last_k] :
           {std::pair<u64, u64>{1, 3000}, {40'000, 90'000}, {999'000, 1'000'000}}) {
        const Ring ring{form, p, first_k, last_k};
        std::set<u64> visited;
        for (const Region& region : regions) {
          for (i32 j = -ring.reach().j; j <= ring.reach().j; ++j) {
            const Columns outer = outer_columns(ring.bounds(), region, j);
            const Columns hole = hole_columns(ring.bounds(), region, j);
            ASSERT_LE(std::max(-outer.first, outer.end - 1), ring.reach().i);
            for (i32 i = outer.first; i < outer.end; ++i) {
              if (i < hole.first || i >= hole.end) visited.insert(m_at(ring.bounds(), region, i, j));
            }
          }
        }
        ASSERT_GE(*visited.begin(), ring.bounds().m_low);
        ASSERT_LE(*visited.rbegin(), ring.bounds().m_high);
        for (u64 k = first_k; k <= last_k; ++k) {
          const u64 q = 2 * k * p + 1;
          if (!form->has(q) || !is_prime_by_gmp(q)) continue;
          ASSERT_EQ(visited.contains(2 * k), small_power(2, (q - 1) / form->power, q) == 1) << p << ' ' << q;
        }
      }
    }
  }
}

TEST(Forms, TheEdgesOfRingsAreExactAtEverySize) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 20'000; ++round) {
    const u64 p = std::array<u64, 4>{13, 100'043, 138'000'001, 4'294'967'291}[random() % 4];
    const Ring ring{kForms[random() % 2], p, 1, last_k_for_forms(p) >> random() % 30};
    const std::vector<Region> regions = regions_of(*ring.form, p, random() % (p - 4), 5);
    const auto within = [&](i32 reach) { return static_cast<i32>(random() % (2 * reach + 1)) - reach; };
    const Cell cell{within(ring.reach().i) >> random() % 16, within(ring.reach().j)};
    const u64 m = m_at(ring.bounds(), regions.front(), cell.i, cell.j);
    const FormPoint point{ring.form, p, x_at(ring.bounds(), regions.front(), cell.i),
                          y_at(ring.bounds(), regions.front(), cell.j)};
    const UInt256 whole_m = point.q() / p;
    ASSERT_EQ(whole_m.low64(), m);
    for (const u64 limit : {m - 1, m}) {
      const auto coarse = static_cast<u32>(whole_m.low128() >> 40);
      const Columns columns = columns_up_to(ring.bounds(), regions.front(), cell.j, limit, coarse);
      ASSERT_EQ(columns.first <= cell.i && cell.i < columns.end, limit == m) << p << ' ' << m;
    }
  }
}

TEST(Forms, EveryPrimeDrawnLiesInOneTileOfItsRing) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 200; ++round) {
    const u64 p = std::array<u64, 3>{100'043, 138'000'001, 4'294'967'291}[random() % 3];
    const u64 last_k = last_k_for_forms(p) >> random() % 20;
    const Ring ring{kForms[random() % 2], p, last_k - (last_k >> (1 + random() % 8)), last_k};
    const RegionRun run = draw_sample(ring, random).value();
    EXPECT_EQ(m_at(ring.bounds(), run.regions.at(0), run.spot->cell.i, run.spot->cell.j), 2 * run.spot->k);
    EXPECT_EQ(tiles_of(run, {.ring = ring, .tile = tile_shape_for(ring, 100'000)}).size(), 1U);
  }
}

TEST(Forms, NamesEachKindOfDamageToAPass) {
  constexpr u64 kExponent = 100'043;
  const Ring ring{&kOcticForm, kExponent, u64{1} << 32, u64{1} << 33};
  WorkUnit unit{.runs = {{ring, regions_of(kOcticForm, kExponent, 5, 10)}}};
  GmpEngine engine;
  UnitChecker().prepare(engine, unit);
  const SearchResult sound = engine.search(unit);
  ASSERT_EQ(check_result(unit, sound).failure, "");
  ASSERT_EQ(sound.passes.size(), 3U);  // the work, a known divisor and a sample

  using Passes = std::vector<RingPass>;
  const auto swap_two_cells = [](Passes& passes) {
    std::vector<u8>& cells = passes[2].survives;
    std::iter_swap(std::ranges::find(cells, 1), std::ranges::find(cells, 0));
  };
  const std::pair<const char*, std::function<void(Passes&)>> damages[] = {
      {"stop short", [](Passes& p) { p.pop_back(); }},
      {"not those asked for", [](Passes& p) { ++p[0].ring.first_k; }},
      {"not those asked for", [](Passes& p) { --p[0].ring.last_k; }},
      {"outside its range", [](Passes& p) { p[0].kernel = nullptr; }},
      {"never ran", [](Passes& p) { ++p[0].tile_sum; }},
      {"rings hold", [](Passes& p) { p[0].cells *= 2; }},
      {"survived the sieve", [](Passes& p) { p[0].tested /= 2; }},
      {"outside the ring", [](Passes& p) { p[0].matches[0].m *= 4; }},
      {"wrong residue", [](Passes& p) { p[0].matches[0].residue_word ^= 1U << 31; }},
      {"near misses", [](Passes& p) { p[0].matches.clear(); }},
      {"missed the known divisor", [](Passes& p) { p[1].matches.clear(); }},
      {"cells that it counted", [](Passes& p) { --p[2].tested; }},
      {"outside the ring", swap_two_cells},
      {"no sieve prime divides", [](Passes& p) { p[2].sieve_limit /= 2; }},
  };
  for (const auto& [message, damage] : damages) {
    SearchResult result = sound;
    damage(result.passes);
    EXPECT_THAT(check_result(unit, result).failure, HasSubstr(message));
  }
}

}  // namespace
}  // namespace mersenne
