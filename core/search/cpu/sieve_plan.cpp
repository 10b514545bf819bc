#include "core/search/cpu/sieve_plan.h"

#include <algorithm>
#include <bit>

#include "core/search/cpu/sieve_state.h"

namespace mersenne::cpu {
namespace {

constexpr std::array<u32, kWheels.size()> kSearchedClasses = {2, 4, 16, 96, 960};

// Measured costs in cycles. The optimum is flat, so they serve for any CPU.
constexpr double kRootCycles = 25;  // for each prime of a piece
constexpr double kVisitCycles = 3;  // for each prime in each segment
constexpr double kStrikeCycles = 1.5;

// A larger wheel leaves fewer positions, but every prime visits every class: classes must fill segments.
u32 wheel_index_for(u64 count) {
  u32 index = count < 2048 ? 0 : 1;
  while (index + 1 < kWheels.size() && count / kWheels[index + 1] >= 2 * kSegmentBits) ++index;
  return index;
}

// Mertens' theorem, at about the depth that this many k will get.
double surviving_share(u64 count) {
  return 0.81 / static_cast<double>(std::bit_width(std::clamp<u64>(count / 64, 8, 1 << 18)));
}

}  // namespace

SievePlan plan_sieve(const PoweringKernel& kernel, u64 exponent, u64 count) {
  const u32 index = wheel_index_for(count);
  const u32 wheel = kWheels[index];
  const double positions = static_cast<double>(count) / wheel * kSearchedClasses[index];
  const u64 segments = kSearchedClasses[index] * (count / wheel / kSegmentBits + 1);
  const int squarings = std::max(static_cast<int>(std::bit_width(exponent)) - 5, 4);

  // A prime l spares 1/l of the tests, and strikes 1/l of the positions. It pays while the difference
  // outweighs its fixed cost. A pattern prime's strikes are all but free.
  const double test_cycles =
      static_cast<double>(count) * surviving_share(count) * squarings * kernel.cycles_per_squaring;
  const double fixed_cycles = kRootCycles + kVisitCycles * static_cast<double>(segments);
  const double pattern_limit = std::min<double>(test_cycles / fixed_cycles, kPatternLimit);
  const double strike_limit = (test_cycles - kStrikeCycles * positions) / fixed_cycles;
  return {wheel, static_cast<u32>(std::clamp<double>(strike_limit, pattern_limit, kLargestSieveLimit))};
}

}  // namespace mersenne::cpu
