// The one account of an exponent: what our own work and the imports together say of it. Every command asks
// here, so that no two can disagree.
#pragma once

#include <gmpxx.h>

#include <optional>
#include <span>

#include "core/io/row.h"
#include "core/ledger/evidence.h"
#include "core/ledger/ledger_entry.h"
#include "core/math/pm1_odds.h"

namespace mersenne {

struct Standing {
  u64 exponent = 0;
  // How far it has come, with imports.
  unsigned bits = 0;             // the unbroken depth
  std::optional<Pm1Bounds> pm1;  // the largest that were tried

  // Factored, Prime, Composite, ProbablePrime or NoFactor: the first that holds.
  Status status = Status::NoFactor;
  std::optional<Evidence> by;  // on whose word; nothing for NoFactor
  mpz_class factor;            // the smallest known; 0 if there is none
  bool disputed = false;       // our own results contradict each other, so no verdict counts
  bool has_own_work = false;   // that is finished. A factor counts as such.
  bool has_claims = false;

  bool is_known() const { return has_own_work || has_claims; }
  bool is_eliminated() const { return status == Status::Factored || status == Status::Composite; }
  bool is_open() const { return status == Status::NoFactor || status == Status::ProbablePrime; }
  // Nobody here has checked its status. A factor proves itself.
  bool is_unverified() const { return by == Evidence::Import && status != Status::Factored; }
  Status verified_status() const { return is_unverified() ? Status::NoFactor : status; }
  // As a scan's row has it, where a probable prime is only a survivor.
  Status proved_status() const {
    return status == Status::ProbablePrime ? Status::NoFactor : verified_status();
  }
};

// No file's word outweighs a test of our own, or makes a prime more than probable.
Standing standing_of(const LedgerEntry& entry);

// The largest b for which all candidates below 2^b are searched; 0 if k = 1 is not.
unsigned unbroken_bits(u64 exponent, const KRangeSet& searched);

std::optional<Pm1Bounds> largest_of(std::span<const Pm1Bounds> bounds);

// Without its beginning, as far as imports cover that or carry our own search on.
KRange above_claims(const LedgerEntry& entry, KRange range);

}  // namespace mersenne
