// Each check is shown to fail on the fault that it is there for, and to pass on sound work of awkward shapes.
#include <gmock/gmock.h>

#include <functional>
#include <thread>

#include "core/math/factors.h"
#include "core/math/k_range.h"
#include "core/math/primes.h"
#include "core/search/check/expected_tally.h"
#include "core/search/check/unit_checker.h"
#include "tests/core/search/check/faulty_engine.h"

namespace mersenne {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

WorkUnit deep_unit() { return {.spans = {{138'000'001, 300'000'000'000'000, 100'000}}}; }

WorkUnit wide_unit(u64 first_exponent, u64 exponents, u64 k_first, u64 count) {
  WorkUnit unit;
  PrimeStream primes(first_exponent);
  while (unit.spans.size() < exponents) unit.spans.push_back({primes.next(), k_first, count});
  return unit;
}

TEST(CheckResult, NamesEachKindOfDamage) {
  WorkUnit unit = deep_unit();
  unit.spans.push_back({138'000'133, 1, 100});
  unit.match_bits = 6;
  unit.sample_seed = 5;
  const SearchResult sound = GmpEngine().search(unit);
  ASSERT_EQ(check_exhaustively(unit, sound), "");
  EXPECT_EQ(check_result(unit, sound).factors, (std::vector<SpanFactor>{{1, 10}}));

  static constexpr KernelSpec kNarrow{"narrow", KernelFamily::Fp64, ResidueForm::DoubledPower, 0, 76};
  const std::pair<const char*, std::function<void(SearchResult&)>> damages[] = {
      {"overflowed", [](SearchResult& r) { r.overflowed = true; }},
      {"stop short", [](SearchResult& r) { r.pieces.pop_back(); }},
      {"not those asked for", [](SearchResult& r) { --r.pieces[0].count; }},
      {"not those asked for", [](SearchResult& r) { r.pieces.push_back(r.pieces.back()); }},
      {"outside its range", [](SearchResult& r) { r.pieces[0].kernel = &kNarrow; }},
      {"could strike a factor", [](SearchResult& r) { r.pieces[1].sieve_limit = 276'000'267; }},
      {"could strike a factor", [](SearchResult& r) { r.pieces[1].wheel = 8; }},
      {"segments cover", [](SearchResult& r) { --r.tally.positions; }},
      {"another's place", [](SearchResult& r) { r.tally.offset_sum += 60; }},
      {"survived the sieve", [](SearchResult& r) { r.tally.tested -= r.tally.tested / 5; }},
      {"outside the ranges", [](SearchResult& r) { r.matches[0].offset = 100'000; }},
      {"outside the ranges", [](SearchResult& r) { r.matches[0].piece = 2; }},
      {"twice", [](SearchResult& r) { r.matches.push_back(r.matches[0]); }},
      {"wrong residue", [](SearchResult& r) { r.matches[0].residue_word ^= 1 << 20; }},
      {"false hit", [](SearchResult& r) { r.matches[0].residue_word = 0; }},
      {"near misses", [](SearchResult& r) { r.matches.clear(); }},
      {"no sample", [](SearchResult& r) { r.sample.reset(); }},
      {"no segment", [](SearchResult& r) { r.sample = SieveSample{}; }},
      {"no segment", [](SearchResult& r) { r.sample->count += 1; }},
      {"its sieve left", [](SearchResult& r) { --r.sample->survivors; }},
  };
  for (const auto& [message, damage] : damages) {
    SearchResult result = sound;
    damage(result);
    EXPECT_THAT(check_result(unit, result).failure, HasSubstr(message));
  }

  SearchResult without_hit = sound;
  std::erase_if(without_hit.matches, [](const Match& match) { return match.residue_word == 0; });
  EXPECT_THAT(check_exhaustively(unit, without_hit), HasSubstr("missed the divisor 3036002927"));
  SearchResult one_short = sound;
  --one_short.tally.tested;
  EXPECT_THAT(check_exhaustively(unit, one_short), HasSubstr("survive the sieve"));
}

TEST(CheckResult, ANearMissWithASmallFactorProvesTheSieveWrong) {
  WorkUnit unit = deep_unit();
  unit.match_bits = 6;
  SearchResult result = GmpEngine().search(unit);
  result.pieces[0].sieve_limit += result.pieces[0].sieve_limit / 2;  // primes that never struck
  EXPECT_THAT(check_result(unit, result).failure, HasSubstr("spared a multiple of a sieve prime"));
}

TEST(CheckResult, WithNoMatchBitsWantsEveryResidue) {
  const WorkUnit unit{.spans = {{61, 1, 500}}, .match_bits = 0};
  SearchResult result = GmpEngine().search(unit);
  EXPECT_EQ(check_result(unit, result).recomputed, result.tally.tested);
  result.matches.pop_back();
  EXPECT_THAT(check_result(unit, result).failure, HasSubstr("having tested"));
}

// The GMP engine sieves little, so this holds the model to the deep sieves of the tuned engines.
TEST(Expectations, BoundTheTrueYieldOfDeepSieves) {
  for (const u64 exponent : {u64{13}, u64{100'043}, u64{138'000'001}}) {
    for (const u32 limit : {2, 11, 100, 5000, 300'000}) {
      for (const u64 k : {u64{20'000}, u64{1} << 24, u64{1} << 36, u64{1} << 50}) {
        const Span span{exponent, k, 600'000};
        const Piece piece{.wheel = 12, .count = span.count, .sieve_limit = limit};
        double survivors = 0;
        for_each_sieved_segment(span, piece, [&](u64, const std::vector<u8>& survives) {
          survivors += static_cast<double>(std::ranges::count(survives, 1));
        });
        const Expectation mean = expected_survivors(span, piece, expected_tally(span, piece).positions);
        EXPECT_TRUE(mean.least <= survivors && survivors <= mean.most)
            << exponent << " " << limit << " " << k;
      }
    }
  }
}

TEST(Expectations, MarkOnlySpansThatShareCandidates) {
  EXPECT_THAT(find_repeated_spans(std::vector<Span>{{61, 11, 10}, {31, 1, 20}, {61, 1, 10}}),
              testing::IsEmpty());
  EXPECT_THAT(find_repeated_spans(std::vector<Span>{{61, 10, 10}, {31, 1, 20}, {61, 1, 10}, {61, 11, 1}}),
              testing::ElementsAre(true, false, false, false));
}

TEST(UnitChecker, RaisesNoFalseAlarmOnRepeatedWork) {
  GmpEngine engine;
  UnitChecker checker;
  for (const Span& span : wide_unit(138'000'000, 10, 1, 600).spans) {
    WorkUnit copies{.spans = std::vector(200, span)};
    checker.prepare(engine, copies);
    ASSERT_EQ(checker.check(engine, copies, engine.search(copies)).failure, "");
  }
  // Few near misses are expected of each, so some are lucky or unlucky by more than the allowance.
  for (const Span& span : wide_unit(139'000'000, 10, 1, 20'000).spans) {
    const WorkUnit unit{.spans = {span}, .match_bits = 7};
    const SearchResult result = engine.search(unit);
    for (int i = 0; i < 300; ++i) ASSERT_EQ(checker.check(engine, unit, result).failure, "");
  }
}

TEST(UnitChecker, RaisesNoFalseAlarmWhereResiduesAreUneven) {
  std::vector<WorkUnit> units{deep_unit(),
                              wide_unit(2, 30, 1, 20'000),
                              wide_unit(2, 30, u64{1} << 50, 10'000),
                              wide_unit(150, 200, 1, 3000),
                              wide_unit(138'000'000, 20'000, 1, 12),
                              wide_unit(138'000'000, 3000, 1, 256),
                              wide_unit(138'000'000, 20'000, 60'060, 1)};
  for (WorkUnit& unit : units) std::erase_if(unit.spans, [](const Span& span) { return span.exponent == 2; });
  // On each side of a bit level.
  units.push_back({.spans = {{1277, last_k_below(1277, 250) + 1, 20'000}}});
  units.push_back({.spans = {{1031, last_k_below(1031, 200) - 20'000, 20'000}}});
  // Sophie Germain primes: every candidate is prime, and every one that is searched is a hit.
  units.push_back(wide_unit(1000, 50'000, 1, 1));
  std::erase_if(units.back().spans, [](const Span& span) { return !is_prime_by_gmp(2 * span.exponent + 1); });

  GmpEngine engine;
  UnitChecker checker;
  std::vector<std::jthread> threads;
  threads.reserve(units.size());
  for (WorkUnit& unit : units) {
    threads.emplace_back([&] {
      checker.prepare(engine, unit);
      EXPECT_EQ(checker.check(engine, unit, engine.search(unit)).failure, "");
    });
  }
  threads.clear();
  EXPECT_EQ(checker.totals().kernels, 1U);
  EXPECT_EQ(checker.totals().units, units.size());
  EXPECT_GE(checker.totals().samples, 2U);
}

TEST(UnitChecker, GivesNoWorkToAKernelThatFailsKnownAnswers) {
  for (const EngineFault fault : {EngineFault::FlippedResidueBits, EngineFault::SegmentNeverRun,
                                  EngineFault::SieveStrikesTooMuch, EngineFault::InventedHits}) {
    FaultyEngine engine(fault, /*late=*/false);
    UnitChecker checker;
    WorkUnit unit = deep_unit();
    for (int attempt = 0; attempt < 2; ++attempt) {
      EXPECT_THAT([&] { checker.prepare(engine, unit); }, ThrowsMessage<Fault>(HasSubstr("known answers")));
    }
    EXPECT_EQ(engine.spoiled_units(), 1U);
  }
}

TEST(UnitChecker, KnownAnswersFitASmallQueue) {
  FaultyEngine engine(EngineFault::SmallHitQueue, /*late=*/false);
  UnitChecker checker;
  WorkUnit unit = deep_unit();
  checker.prepare(engine, unit);
  EXPECT_GT(engine.spoiled_units(), 0U);
  EXPECT_EQ(checker.totals().kernels, 1U);
}

TEST(UnitChecker, SamplesEveryUnitAfterAFailure) {
  GmpEngine engine;
  UnitChecker checker;
  WorkUnit unit = deep_unit();
  checker.prepare(engine, unit);
  EXPECT_FALSE(checker.check(engine, unit, {}).passed());
  for (int i = 0; i < 10; ++i) {
    checker.prepare(engine, unit);
    EXPECT_TRUE(unit.sample_seed.has_value());
    EXPECT_TRUE(checker.check(engine, unit, engine.search(unit)).passed());
  }
}

TEST(UnitChecker, BarsAKernelThatKeepsLosingSomeNearMisses) {
  GmpEngine engine;
  UnitChecker checker;
  WorkUnit unit = deep_unit();
  CheckedUnit checked;
  int units = 0;
  for (; units < 100 && checked.passed(); ++units) {
    unit.spans[0].k_first += unit.spans[0].count;
    checker.prepare(engine, unit);
    SearchResult result = engine.search(unit);
    unsigned place = 0;
    std::erase_if(result.matches,
                  [&](const Match& match) { return match.residue_word != 0 && ++place % 5 < 2; });
    checked = checker.check(engine, unit, result);
  }
  EXPECT_GT(units, 1);  // too slight for one unit
  EXPECT_THAT(checked.failure, HasSubstr("over its latest units"));
  EXPECT_THROW(checker.prepare(engine, unit), Fault);
}

}  // namespace
}  // namespace mersenne
