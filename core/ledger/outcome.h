// What our own work and the imports together say of an exponent: it has fallen, or how far it has come.
#pragma once

#include <gmpxx.h>

#include <optional>
#include <span>
#include <string_view>

#include "core/ledger/ledger_entry.h"
#include "core/math/pm1_odds.h"

namespace mersenne {

enum class Evidence { Search, Pm1, Prp, LucasLehmer, Import };
inline constexpr size_t kEvidenceCount = 5;

constexpr std::string_view name_of(Evidence evidence) {
  constexpr std::string_view kNames[kEvidenceCount] = {"search", "p-1", "prp", "ll", "import"};
  return kNames[static_cast<size_t>(evidence)];
}

struct Elimination {
  Evidence by = Evidence::Search;
  mpz_class factor;  // the smallest known; 0 if there is none
};

// No file's word outweighs a test of our own.
std::optional<Elimination> elimination_of(const LedgerEntry& entry);

struct Survivor {
  u64 exponent = 0;
  unsigned bits = 0;             // the unbroken depth
  std::optional<Pm1Bounds> pm1;  // the largest that were tried
  bool probable_prime = false;
};

Survivor survivor_of(const LedgerEntry& entry);

// By a test of our own, and not yet proved.
bool is_probable_prime(const LedgerEntry& entry);

// The largest b for which all candidates below 2^b are searched; 0 if k = 1 is not.
unsigned unbroken_bits(u64 exponent, const KRangeSet& searched);

std::optional<Pm1Bounds> largest_of(std::span<const Pm1Bounds> bounds);

// Without its beginning, as far as imports cover that or carry our own search on.
KRange above_claims(const LedgerEntry& entry, KRange range);

}  // namespace mersenne
