#include "core/squaring/squarer_speed.h"

#include <algorithm>
#include <cmath>

#include "core/base/big_integer.h"
#include "core/base/stopwatch.h"

namespace mersenne {

double measure_squaring(Squarer& squarer, u64 exponent) {
  constexpr int kRuns = 5;
  // A small test is over in milliseconds, and a slow device must not take minutes.
  const double long_enough = std::min(0.005, 1e-8 * static_cast<double>(exponent));
  constexpr double kLongestRun = 0.5;
  squarer.write(0, gmp_randclass(gmp_randinit_default).get_z_bits(gmp_bits(exponent - 1)));
  double best = HUGE_VAL;
  u64 count = 2;
  for (int runs = 0; runs < kRuns;) {
    const Stopwatch stopwatch;
    squarer.square(0, count, plain_step);
    squarer.take_roundoff();
    const double seconds = stopwatch.seconds();
    best = std::min(best, seconds / static_cast<double>(count));
    if (seconds < long_enough) {
      count *= 2;
    } else {
      runs += seconds > kLongestRun ? 3 : 1;
    }
  }
  return best;
}

}  // namespace mersenne
