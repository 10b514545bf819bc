// Searches a sample of claimed ranges again, with GMP. Factors thin out as 1/k, so a missed one shows soonest
// in short windows of many ranges: half of each window is the start of its range, and half lies at random.
#pragma once

#include <random>
#include <stop_token>
#include <vector>

#include "core/math/k_range.h"

namespace mersenne {

// No factor but the listed ones has its k in the range.
struct RangeClaim {
  u64 line = 0;
  u64 exponent = 0;  // an odd prime
  KRange range;
  std::vector<UInt256> listed_ks;  // ascending
};

struct MissedFactor {
  u64 line = 0;
  u64 exponent = 0;
  UInt256 k;
};

struct SampleOutcome {
  u64 ranges = 0;
  u64 k_searched = 0;
  std::vector<MissedFactor> missed;  // the first of each row, by line
};

class RangeSampler {
 public:
  RangeSampler(u64 k_budget, u64 seed);

  // Keeps a bounded, uniform sample, however many are offered.
  void offer(const RangeClaim& claim);

  // On the cores of the caller's TBB arena. Throws Interrupted on a stop.
  SampleOutcome search(const std::stop_token& stop);

 private:
  u64 k_budget_;
  size_t capacity_;
  u64 offered_ = 0;
  std::vector<RangeClaim> kept_;
  std::mt19937_64 random_;
};

}  // namespace mersenne
