#include "core/math/pm1_odds.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace mersenne {

double dickman_rho(double u) {
  constexpr size_t kStepsAUnit = 256;
  constexpr size_t kLargest = 20;  // rho is below 10^-28 there
  // u rho(u) is the integral of rho from u - 1 to u. Unlike the differential equation, that cancels nothing.
  static const std::vector<double> table = [] {
    std::vector<double> rho(kStepsAUnit + 1, 1);
    for (size_t i = kStepsAUnit + 1; i <= kLargest * kStepsAUnit; ++i) {
      double sum = rho[i - kStepsAUnit] / 2;
      for (size_t j = i - kStepsAUnit + 1; j < i; ++j) sum += rho[j];
      rho.push_back(sum / (static_cast<double>(i) - 0.5));
    }
    return rho;
  }();
  if (u <= 1 || u >= kLargest) return u <= 1 ? 1 : 0;
  const auto below = static_cast<size_t>(u * kStepsAUnit);
  return std::lerp(table[below], table[below + 1], u * kStepsAUnit - static_cast<double>(below));
}

double pm1_chance(u64 exponent, double bits, const Pm1Bounds& bounds) {
  constexpr int kSlices = 12;
  const double step_bits = std::log2(2 * static_cast<double>(exponent));
  const double log_b1 = std::log(static_cast<double>(std::max<u64>(bounds.b1, 2)));
  const double log_b2 = std::log(static_cast<double>(std::max<u64>(bounds.b2, 2)));
  const double first = std::max(bits, step_bits);
  double expected = 0;
  for (int level = 0; first + level < static_cast<double>(exponent) / 2; ++level) {
    const double middle = first + level + 0.5;
    const double log_k = (middle - step_bits) * std::numbers::ln2;
    double smooth = dickman_rho(log_k / log_b1);
    // Or the largest prime is e^t, with the density dt / t.
    const double width = (std::min(log_b2, log_k) - log_b1) / kSlices;
    for (int slice = 0; width > 0 && slice < kSlices; ++slice) {
      const double t = log_b1 + (slice + 0.5) * width;
      smooth += dickman_rho((log_k - t) / log_b1) * width / t;
    }
    expected += smooth / middle;
    if (smooth / middle < 1e-4 * expected || smooth == 0) break;
  }
  return -std::expm1(-expected);
}

}  // namespace mersenne
