#include "core/factoring/pm1/bounds.h"

#include <cmath>

namespace mersenne {

Pm1Choice best_bounds(u64 exponent, double bits, double tests_saved, const Stage2Room& room) {
  const double at_stake = tests_saved * static_cast<double>(exponent);
  const auto gain_of = [&](const Pm1Choice& choice) { return choice.chance * at_stake - choice.cost; };
  Pm1Choice best{.cost = HUGE_VAL};
  // Round numbers, a fifth or so apart: the optimum is flat.
  for (u64 decade = 1; decade == 1 || 10 * decade < static_cast<u64>(at_stake / 10); decade *= 10) {
    for (const u64 leading : {10, 12, 15, 20, 25, 30, 35, 40, 50, 60, 70, 85}) {
      for (const u64 ratio : {1, 10, 15, 20, 30, 40, 60, 100, 150, 250}) {
        const Pm1Bounds bounds{leading * decade, leading * decade * ratio};
        const double cost = 1.45 * static_cast<double>(bounds.b1) +
                            (ratio == 1 ? 0 : stage_2_cost(exponent, bounds.b2, room));
        const Pm1Choice choice{bounds, pm1_chance(exponent, bits, bounds), cost};
        if (gain_of(choice) > gain_of(best)) best = choice;
      }
    }
  }
  best.pays = gain_of(best) > 0;
  return best;
}

}  // namespace mersenne
