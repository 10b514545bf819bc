// What is left of a range that is searched through forms, as a span that units can be cut from. Its offsets
// count cost. Each slice takes an equal share of the regions and of the last quarter, so all take alike.
#pragma once

#include "core/search/work_unit.h"

namespace mersenne {

struct FormSpan {
  u64 exponent = 0;
  FormPart whole;

  // For its round, which sees only a length.
  Span as_span() const;
  FormPart slice(u64 begin, u64 end) const;
};

// Finds the part's regions.
WorkUnit unit_of(u64 exponent, const FormPart& part);

}  // namespace mersenne
