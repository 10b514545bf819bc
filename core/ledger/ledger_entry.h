// All that the ledger knows of one exponent.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/ledger/form_progress.h"
#include "core/ledger/k_range_set.h"
#include "core/ledger/verdict.h"

namespace mersenne {

struct LedgerEntry {
  u64 exponent = 0;
  // Every prime factor whose k lies in here is in factor_ks. A factor may also be known outside of it.
  KRangeSet searched;
  std::vector<UInt256> factor_ks;  // ascending
  // Of finished tests of 2^p - 1 itself. Two of one method contradict each other, and both are kept.
  std::vector<Verdict> verdicts;

  // Every prime factor that this work can find is in factor_ks too. It does not overlap `searched`.
  FormProgress begun;
  // All further records, as they are stored: see entry_records.h. Ascending.
  std::vector<std::string> other_records;

  bool empty() const {
    return searched.empty() && factor_ks.empty() && verdicts.empty() && begun.empty() &&
           other_records.empty();
  }
  void clear();

  // False if it was listed already.
  bool add_factor(const UInt256& k);
  void add_verdict(const Verdict& verdict);
  bool add_other_record(std::string_view record);  // likewise

  // The ranges that are searched or begun.
  KRangeSet touched() const;

  // Says which listed factor GMP does not confirm; nothing if all stand.
  std::optional<std::string> false_factor() const;

  // Whether verdicts contradict each other, a factor, or a search past the square root.
  bool in_dispute() const;
  // The verdict of this method, unless it is in dispute or looks like an error.
  std::optional<Verdict> verdict(TestMethod method) const;

  // A search from k = 1 passed the square root, and found nothing.
  bool prime_by_search() const;
};

// The last k whose candidate is at most the square root of 2^p - 1; max() if that is out of reach.
UInt256 last_k_to_root(u64 exponent);

// Whether two tests agree in all that the ledger keeps of them.
bool same_outcome(const Verdict& a, const Verdict& b);

}  // namespace mersenne
