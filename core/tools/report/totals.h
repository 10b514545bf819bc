// Counts over a whole ledger, gathered in one ascending pass and in bounded memory.
#pragma once

#include <array>
#include <map>
#include <optional>

#include "core/io/row.h"
#include "core/ledger/ledger_entry.h"

namespace mersenne {

// A survivor has no known factor and no verdict. Its depth is b if its search has reached 2^b.
struct SurvivorCount {
  u64 unbroken = 0;  // searched from k = 1 with nothing left out
  u64 with_gaps = 0;

  u64 all() const { return unbroken + with_gaps; }
};

struct LedgerTotals {
  void add(const LedgerEntry& entry);

  u64 count_of(Status status) const { return by_status[static_cast<std::size_t>(status)]; }
  u64 survivors_with_gaps() const;

  // How many primes between the first and the last exponent have no entry. Nothing unless the exponents are
  // dense enough to suggest a range.
  std::optional<u64> absent_primes() const;

  u64 exponents = 0;
  u64 first_exponent = 0;
  u64 last_exponent = 0;
  u64 factors = 0;
  u64 probable_primes = 0;  // among the survivors
  u64 disputed = 0;
  std::array<u64, kStatusCount> by_status{};
  std::map<unsigned, SurvivorCount> survivors_by_depth;
};

// The unsearched k below the deepest searched one.
std::vector<KRange> gaps_of(const LedgerEntry& entry);

bool is_probable_prime(const LedgerEntry& entry);

}  // namespace mersenne
