#include "core/search/pipeline/recheck.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/ledger/ledger.h"
#include "core/search/check/spots.h"
#include "core/search/pipeline/batch_search.h"

namespace mersenne {
namespace {

// Whether the part of a half-done range that is done should have found this factor.
bool holds_factor(const FormProgress& begun, u64 exponent, const UInt256& k) {
  const UInt256 q = candidate_at(exponent, k);
  for (const Form* form : kForms) {
    if (!form->has(q)) continue;
    const FormProgress::Strip* const strip = begun.strip_at(k);
    return strip != nullptr &&
           strip->numbers.find(place_of(point_of_prime(*form, exponent, q).value()).number) != nullptr;
  }
  return begun.last_quarter.find(k) != nullptr;
}

// Adds the parts of half-done ranges that are not done, so that a search passes over them.
void add_what_is_not_done(LedgerEntry& passed_over, const LedgerEntry& known) {
  if (known.begun.empty()) return;
  LedgerEntry rest{.searched = known.touched()};
  for (const KRange& range : known.searched.ranges()) rest.searched.remove(range);
  for (const FormProgress::Strip& strip : known.begun.strips) {
    for (const KRange& numbers : strip.numbers.ranges())
      rest.begun.withdraw(known.exponent, {strip.range, numbers}, rest.searched);
  }
  for (const KRange& range : known.begun.last_quarter.ranges())
    rest.begun.withdraw(known.exponent, {.range = range, .last_quarter = range}, rest.searched);
  passed_over.begun.add(rest.begun);
  passed_over.begun.settle(known.exponent, passed_over.searched);
}

void hand_over_factors(const ExponentSearch& again, ExponentSearch& owner, const ScanServices& services,
                       ScanMeter& meter) {
  for (const UInt256& k : again.known().factor_ks) {
    if (!owner.add_factor(k)) continue;
    const FoundFactor factor{owner.exponent(), k};
    services.ledger->record({}, {&factor, 1});  // it names one that it had missed in a finished range
    const bool was_begun = holds_factor(owner.known().begun, owner.exponent(), k);
    if (was_begun) services.context.log.notice(missed_factor_notice(owner.exponent(), k));
    if (was_begun || owner.has_searched({k, k})) meter.add<u64>(&ScanSummary::missed_factors, 1);
  }
}

}  // namespace

void recheck_batch(Batch& batch, Dispatcher& dispatcher, const ScanServices& services, ScanMeter& meter) {
  if (services.ledger == nullptr) return;
  std::vector<u64> exponents;
  exponents.reserve(batch.searches.size());
  for (const ExponentSearch& search : batch.searches) exponents.push_back(search.exponent());
  std::vector<LedgerEntry> passed_over = services.rechecked != nullptr
                                             ? services.rechecked->look_up(exponents)
                                             : std::vector<LedgerEntry>(exponents.size());
  Batch again{
      .sequence = batch.sequence, .unwritten_rows = batch.unwritten_rows, .cost_left = batch.cost_left};
  std::vector<ExponentSearch*> owners;
  for (size_t i = 0; i < batch.searches.size(); ++i) {
    ExponentSearch& search = batch.searches[i];
    add_what_is_not_done(passed_over[i], search.known());
    const KRangeSet touched = search.known().touched();
    for (const KRange& done : touched.ranges()) {
      const KRange range{std::max(done.first, search.asked().first),
                         std::min(done.last, search.asked().last)};
      if (range.empty()) continue;
      again.searches.emplace_back(search.exponent(), range, true, passed_over[i]);
      owners.push_back(&search);
    }
  }
  search_batch(again, dispatcher, services.rechecked, meter, [&] {
    for (size_t i = 0; i < owners.size(); ++i)
      hand_over_factors(again.searches[i], *owners[i], services, meter);
  });
  batch.cost_left = again.cost_left;
  batch.needed_search = again.needed_search;
}

std::string missed_factor_notice(u64 exponent, const UInt256& k) {
  return fmt::format("the factor {} of M{} had been missed", candidate_at(exponent, k).to_string(), exponent);
}

}  // namespace mersenne
