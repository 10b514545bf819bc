// A round is one span for each exponent of a batch that is still unsettled. Units are cut from it by
// their bounds, so many short spans and a slice of one long span are the same thing.
#pragma once

#include <condition_variable>
#include <memory>
#include <vector>

#include "core/devices/recent_units.h"
#include "core/search/check/result_check.h"
#include "core/search/pipeline/form_span.h"
#include "core/search/work_unit.h"

namespace mersenne {

// From offset `begin` of the first span, up to but not including offset `end` of the last.
struct UnitBounds {
  u32 first_span = 0;
  u32 last_span = 0;
  u64 begin = 0;
  u64 end = 0;

  u64 begin_in(u32 span) const { return span == first_span ? begin : 0; }
  u64 end_in(u32 span, const std::vector<Span>& spans) const {
    return span == last_span ? end : spans[span].count;
  }
};

// A unit that passed its check, and every factor in it, by the round's spans and their k_first.
struct SearchedUnit {
  UnitBounds bounds;
  std::vector<SpanFactor> factors;
  std::shared_ptr<const bool> withdrawn;  // see PassedUnit
};

struct Round {
  // Fixed once the round is submitted.
  u64 batch = 0;                   // earlier batches are served first
  const Ledger* ledger = nullptr;  // that it is searched for
  std::vector<Span> spans;
  std::vector<u32> searches;    // the place of each span's search in its batch
  u32 tuned_spans = 0;          // these come first, and then those for GMP
  std::vector<FormSpan> forms;  // the last spans stand for these, and each has units of its own
  bool stop_at_factor = false;
  std::weak_ptr<const void> unwritten_rows;  // see Batch

  u32 first_form() const { return static_cast<u32>(spans.size() - forms.size()); }
  const FormSpan* form_at(u32 span) const {
    return span < first_form() ? nullptr : &forms[span - first_form()];
  }

  // Guarded by the dispatcher.
  unsigned open_units = 0;  // queued or being searched
  std::vector<SearchedUnit> searched;
  std::condition_variable finished;
};

}  // namespace mersenne
