#include "core/hunt/planner.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/math/prime_odds.h"
#include "core/primality/test_request.h"

namespace mersenne {
namespace {

// Up to about k = 1,000, a search costs less than starting a test.
constexpr unsigned kFreeLevels = 10;

// Neighbours share their odds, which take a millisecond to work out.
u64 to_eighth_octave(u64 number) {
  return static_cast<u64>(
      std::exp2(std::round(8 * std::log2(std::clamp(static_cast<double>(number), 1.0, 1e18))) / 8));
}

double k_in_level(u64 exponent, unsigned level) {
  return std::ldexp(0.25, static_cast<int>(level)) / static_cast<double>(exponent);
}

double bits_at(u64 exponent, const UInt256& k) {
  return std::log2(2 * static_cast<double>(exponent) * k.to_double());
}

}  // namespace

// The room jumps where the transform changes. So only close neighbours share one, the lesser of both ends'.
Stage2Room Planner::room_near(u64 exponent) {
  constexpr int kKeptBits = 8;
  const int dropped = std::max(0, static_cast<int>(std::bit_width(exponent)) - kKeptBits);
  const u64 first = exponent >> dropped << dropped;
  const auto [place, is_new] = rooms_.try_emplace(first);
  if (is_new && first < kTestableExponentLimit) {
    const Stage2Room low = speeds_.stage_2_room(first);
    const Stage2Room high = speeds_.stage_2_room(first + (u64{1} << dropped) - 1);
    place->second = {std::min(low.bytes, high.bytes), std::min(low.most_terms, high.most_terms)};
  }
  return place->second;
}

const Planner::Pm1Odds& Planner::pm1_odds(const Standing& survivor, unsigned bits) {
  const u64 exponent = to_eighth_octave(survivor.exponent);
  const Pm1Bounds tried =
      survivor.pm1 ? Pm1Bounds{to_eighth_octave(survivor.pm1->b1), to_eighth_octave(survivor.pm1->b2)}
                   : Pm1Bounds{};
  const Stage2Room room = room_near(survivor.exponent);
  const auto [place, is_new] =
      pm1_odds_.try_emplace({exponent, bits, tried.b1, tried.b2, room.bytes, room.most_terms});
  Pm1Odds& odds = place->second;
  if (!is_new || exponent > kTestableExponentLimit) return odds;
  if (survivor.pm1) {
    odds = pm1_odds({survivor.exponent}, bits);
    odds.spent_chance = pm1_chance(exponent, bits, tried);
    odds.gain -= odds.spent_chance;
  } else {
    const Pm1Choice choice = best_bounds(exponent, bits, 1, room);
    // The host works beside the devices, so its part counts only where it could not keep up.
    const double of_host =
        speeds_.host_seconds_a_pm1(survivor.exponent) / speeds_.seconds_a_squaring(survivor.exponent);
    const double cost = std::max(choice.cost, of_host) / static_cast<double>(exponent);
    odds = {0, choice.bounds, choice.chance - cost, cost};
  }
  if (odds.gain <= 0) odds = {odds.spent_chance};
  return odds;
}

unsigned Planner::best_bits(const Standing& survivor, unsigned least, double test_seconds) {
  const u64 exponent = survivor.exponent;
  unsigned bits = least;
  // The speed depends on the level, which depends on the speed.
  for (int round = 0; round < 2; ++round) {
    bits = least;
    while (bits < kCandidateBits && k_in_level(exponent, bits + 1) * seconds_a_k_ * (bits + 1) < test_seconds)
      ++bits;
    if (round == 0) seconds_a_k_ = speeds_.seconds_a_k(exponent, bits);
  }
  // A level saves less than that, as P-1 would find some of its factors, or has ruled them out.
  for (; bits > least; --bits) {
    const Pm1Odds& before = pm1_odds(survivor, bits - 1);
    const Pm1Odds& after = pm1_odds(survivor, bits);
    const double chance = 1.0 / bits - (before.spent_chance - after.spent_chance);
    const double saved = (1 - before.gain) - (1 - chance) * (1 - after.gain);
    if (k_in_level(exponent, bits) * seconds_a_k_ < saved * test_seconds) break;
  }
  return bits;
}

Plan Planner::plan(const Standing& survivor) {
  const u64 exponent = survivor.exponent;
  const auto p = static_cast<double>(exponent);
  Plan plan{.exponent = exponent, .bits = survivor.bits, .best_bits = survivor.bits, .prime_chance = 1};
  constexpr double kSetUpSquarings = 100;
  plan.test_seconds =
      (p + 3.2 * std::sqrt(std::min(p, 1e6)) + kSetUpSquarings) * speeds_.seconds_a_squaring(exponent);
  plan.seconds = plan.seconds_after_search = plan.test_seconds;
  plan.needs_lucas_lehmer = survivor.status == Status::ProbablePrime;
  if (plan.needs_lucas_lehmer) return plan;

  const auto first_level = static_cast<unsigned>(std::bit_width(exponent) + 1);
  const auto past_root = static_cast<unsigned>(std::min<u64>(exponent / 2 + 2, kCandidateBits));
  plan.best_bits = std::max(
      survivor.bits,
      std::min(best_bits(survivor, std::max(survivor.bits, first_level + kFreeLevels), plan.test_seconds),
               std::max(past_root, first_level)));
  plan.prime_chance =
      prime_chance(exponent, plan.bits, survivor.pm1 ? pm1_odds(survivor, plan.bits).spent_chance : 0);
  plan.needs_prp = 2 * u64{plan.best_bits} < exponent || plan.best_bits == plan.bits;
  const Pm1Odds& odds = pm1_odds(survivor, plan.best_bits);
  if (plan.needs_prp) plan.pm1 = odds.bounds;
  if (plan.pm1) plan.pm1_seconds = odds.cost * plan.test_seconds;

  const double start = std::max<double>(plan.bits, std::log2((exponent % 4 == 1 ? 6 : 2) * p));
  const auto survival = [&](double bits) { return std::min(1.0, start / bits); };
  for (unsigned level = std::max(plan.bits + 1, first_level); level <= plan.best_bits; ++level)
    plan.search_seconds += survival(level - 0.5) * k_in_level(exponent, level) * seconds_a_k_;
  // A prime is tested twice.
  plan.seconds_after_search =
      plan.needs_prp ? (1 - odds.gain + prime_chance(exponent, plan.best_bits)) * plan.test_seconds : 0;
  plan.seconds = plan.search_seconds + survival(plan.best_bits) * plan.seconds_after_search;
  return plan;
}

double expected_share_searched(u64 exponent, const KRange& range) {
  // Most of the k lie a level and a half below the top.
  return std::min(1.0, bits_at(exponent, range.first) / std::max(1.0, bits_at(exponent, range.last) - 1.5));
}

double expected_search_seconds(Speeds& speeds, u64 exponent, const KRange& range, bool all_factors) {
  return (all_factors ? 1 : expected_share_searched(exponent, range)) * range.size().to_double() *
         speeds.seconds_a_k(exponent, static_cast<unsigned>(std::ceil(bits_at(exponent, range.last))));
}

}  // namespace mersenne
