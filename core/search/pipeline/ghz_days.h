// GIMPS credits the bit level from 2^(i-1) to 2^i with c * 2^(i-48) * 1680 / p GHz-days. That level holds
// 2^(i-2) / p values of k, so the credit for one k depends on c alone.
#pragma once

namespace mersenne {

constexpr double ghz_days_per_k(unsigned candidate_bits) {
  const double c = candidate_bits <= 62 ? 0.011160 : candidate_bits <= 64 ? 0.017832 : 0.016968;
  return c * 1680 * 0x1p-46;
}

}  // namespace mersenne
