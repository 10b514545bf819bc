#include "core/cpu/sieve_plan.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "core/cpu/sieve_state.h"

namespace mersenne::cpu {
namespace {

constexpr std::array<u32, kWheels.size()> kSearchedClasses = {2, 4, 16, 96, 960};

double knob(const char* n, double d) { return getenv(n) ? atof(getenv(n)) : d; }
// Measured costs in cycles.
const double kRootCycles = knob("ROOT", 30);     // for each prime of a piece
const double kVisitCycles = knob("VISIT", 1.5);  // for each prime in each segment
const double kStrikeCycles = knob("STRIKE", 2);
const double kMinClass = knob("MINCLASS", 4);
const double kLimit = knob("LIMIT", 0);

}  // namespace

SievePlan plan_sieve(const PoweringKernel& kernel, u64 exponent, u64 count) {
  // A larger wheel leaves fewer positions, but every prime visits every class: classes must fill segments.
  u32 choice = count < 2048 ? 0 : 1;
  while (choice + 1 < kWheels.size() && count / kWheels[choice + 1] >= kMinClass * kSegmentBits) ++choice;
  const u32 wheel = kWheels[choice];
  const double classes = kSearchedClasses[choice];
  const double class_size = static_cast<double>(count) / wheel;
  const double segments = classes * static_cast<double>(count / wheel / kSegmentBits + 1);

  // A prime l strikes 1/l of the positions. It pays while the tests that this saves outweigh its fixed cost.
  const double test_cycles = kernel.cycles_per_squaring * std::max<int>(std::bit_width(exponent) - 4, 4);
  const double alive = 0.5615 / (0.693 * (std::bit_width(count) + 2) * 0.6) * wheel / classes;  // Mertens
  const double saved =
      classes * class_size * std::max(alive * test_cycles - kStrikeCycles, 0.25 * alive * test_cycles);
  const double limit = kLimit ? kLimit : saved / (kRootCycles + kVisitCycles * segments);
  return {wheel, static_cast<u32>(std::min<double>(limit, kLargestSieveLimit))};
}

}  // namespace mersenne::cpu
