// What is asked about one prime exponent, what is known, and so what must be searched next. Its rows are
// drawn from the factors within the asked range alone, so it never matters how they came to be known.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "core/io/row.h"
#include "core/ledger/ledger_entry.h"
#include "core/search/pipeline/form_span.h"
#include "core/search/pipeline/sieve_choice.h"
#include "core/search/work_unit.h"

namespace mersenne {

class ExponentSearch {
 public:
  ExponentSearch(u64 exponent, const KRange& asked, bool all_factors, LedgerEntry known);

  u64 exponent() const { return exponent_; }
  const KRange& asked() const { return asked_; }
  // Whether a factor leaves the rest of its span still to be searched.
  bool needs_all_factors() const { return all_factors_ || phase_ == Phase::BelowAsked; }

  // The asked range up to here is searched, and its factors are added too.
  void start_above(const UInt256& k) { open_.first = k + 1; }
  bool has_searched(const KRange& range) const { return known_.searched.covers(range); }
  const LedgerEntry& known() const { return known_; }
  bool add_factor(const UInt256& k) { return known_.add_factor(k); }  // false if it was known

  void add_searched(const KRange& range);
  void add_part(const FormPart& part);

  // Nothing once the answer is known. A span must be searched, and its factors added, before the next call.
  // Of a form span, what was not added comes again.
  // It lies wholly within the reach of the tuned engines, or wholly outside. Throws Fault if the search
  // contradicts itself.
  std::variant<std::monostate, Span, FormSpan> next_span(const SieveChoice& sieve);

  // How many k next_span() has passed over as known since the last call.
  double take_known_k();

  // The answer goes beyond the spans searched: it follows from the factors up to the square root of M_p.
  bool deduced() const { return phase_ == Phase::Deduced; }
  std::span<const UInt256> factors_in_range() const;
  void append_rows(std::vector<Row>& rows) const;

 private:
  enum class Phase : u8 { UpToRoot, AboveRoot, BelowAsked, Deduced };

  UInt256 last_needed() const;
  KRange cut_range(UInt256 last, const SieveChoice& sieve);
  std::optional<FormSpan> rest_of_band(const SieveChoice& sieve) const;
  bool go_past_root();
  void deduce_last_factor();

  u64 exponent_;
  KRange asked_;
  KRange open_;        // what this phase has not yet handed out
  KRange band_{1, 0};  // handed out through forms, and not yet done
  LedgerEntry known_;  // with the factors and the parts found since, but not the spans
  double known_k_ = 0;
  bool all_factors_;
  Phase phase_ = Phase::UpToRoot;
};

bool tuned_engines_reach(const Span& span);

}  // namespace mersenne
