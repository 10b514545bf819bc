// What imported files say of an exponent, and nobody here has checked. It is kept apart from our own work.
#pragma once

#include <optional>
#include <vector>

#include "core/ledger/ledger_entry.h"
#include "core/math/pm1_odds.h"

namespace mersenne {

struct Claims {
  KRangeSet searched;
  std::vector<Pm1Bounds> pm1;
  std::optional<TestStatus> verdict;  // of those that contradict each other, the one that keeps it open

  bool empty() const { return searched.empty() && pm1.empty() && !verdict; }
};

Claims claims_of(const LedgerEntry& entry);

void add_claim(LedgerEntry& entry, const KRange& searched);
void add_claim(LedgerEntry& entry, const Pm1Bounds& bounds);
void add_claim(LedgerEntry& entry, TestStatus verdict);  // Prime, ProbablePrime or Composite

}  // namespace mersenne
