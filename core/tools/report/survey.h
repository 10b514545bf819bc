// All that the report shows of a ledger, gathered in one ascending pass and in bounded memory.
#pragma once

#include <vector>

#include "core/tools/report/depth_map.h"
#include "core/tools/report/factor_yield.h"
#include "core/tools/report/totals.h"

namespace mersenne {

struct ListedFactor {
  UInt256 factor;
  u64 exponent = 0;
  UInt256 k;
};

enum class PrimeEvidence { Search, LucasLehmer, ProbableOnly };

struct ListedPrime {
  u64 exponent = 0;
  PrimeEvidence evidence = PrimeEvidence::Search;
};

struct Survey {
  static constexpr std::size_t kListedFactors = 10;
  static constexpr std::size_t kListedPrimes = 200;  // 52 are known

  void add(const LedgerEntry& entry);

  LedgerTotals totals;
  DepthMap map;
  FactorYield yield;
  ByLevel<u64> factors_by_level{};
  std::vector<ListedFactor> largest_factors;  // descending
  std::vector<ListedPrime> primes;            // ascending
};

}  // namespace mersenne
