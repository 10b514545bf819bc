// All that the ledger knows of one exponent.
#pragma once

#include <optional>
#include <vector>

#include "core/ledger/k_range_set.h"
#include "core/prove/verdict.h"

namespace mersenne {

struct LedgerEntry {
  u64 exponent = 0;
  // Every prime factor whose k lies in here is in factor_ks. A factor may also be known outside of it.
  KRangeSet searched;
  std::vector<UInt256> factor_ks;  // ascending
  // Of finished tests of 2^p - 1 itself. Two of one method contradict each other, and both are kept.
  std::vector<Verdict> verdicts;

  bool empty() const { return searched.empty() && factor_ks.empty() && verdicts.empty(); }

  // The verdict of this method, unless another verdict or a factor contradicts it.
  std::optional<Verdict> verdict(ProofMethod method) const;

  // By Lucas-Lehmer, or by a search from k = 1 past the square root.
  bool proved_prime() const;
  // By a test. There may be a factor too.
  bool tested_composite() const;
};

}  // namespace mersenne
