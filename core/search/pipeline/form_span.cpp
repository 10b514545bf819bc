#include "core/search/pipeline/form_span.h"

#include <algorithm>

namespace mersenne {

Span FormSpan::as_span() const {
  constexpr double kLongest = 0x1p62;
  const double cost = whole.numbers.size().to_double() * cost_of_region_number(exponent, whole.range) +
                      whole.last_quarter.size().to_double() / 4;
  return {exponent, whole.range.first, static_cast<u64>(std::clamp(cost, 1.0, kLongest))};
}

FormPart FormSpan::slice(u64 begin, u64 end) const {
  const u64 length = as_span().count;
  const auto share_of = [&](const KRange& all) {
    const UInt256 first = all.first + all.size() * begin / length;
    const UInt256 after = all.first + all.size() * end / length;
    return first == after ? KRange{1, 0} : KRange{first, after - 1};
  };
  return {whole.range, share_of(whole.numbers), share_of(whole.last_quarter)};
}

WorkUnit unit_of(u64 exponent, const FormPart& part) {
  WorkUnit unit;
  if (!part.last_quarter.empty())
    unit.spans.push_back({exponent, part.last_quarter.first, part.last_quarter.size().low64(), true});
  for (const Form* form : kForms) {
    std::vector<Region> regions =
        regions_of(*form, exponent, part.numbers.first.low64(), part.numbers.size().low64());
    if (!regions.empty())
      unit.runs.push_back(
          {{form, exponent, part.range.first.low64(), part.range.last.low64()}, std::move(regions)});
  }
  return unit;
}

}  // namespace mersenne
