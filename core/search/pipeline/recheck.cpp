#include "core/search/pipeline/recheck.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/base/counts.h"
#include "core/search/check/spots.h"
#include "core/search/pipeline/batch_search.h"

namespace mersenne {
namespace {

KRange range_of(const Span& span) { return {span.k_first, span.k_first + (span.count - 1)}; }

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

std::string missed_message(u64 exponent, const UInt256& k) {
  return fmt::format("the factor {} of M{} had been missed", candidate_at(exponent, k).to_string(), exponent);
}

}  // namespace

void Recheck::search_afresh(Batch& batch) const {
  search_batch(batch, dispatcher_, services_.ledger, meter_);
}

void Recheck::recheck_ledger(Batch& batch) {
  Batch again{
      .sequence = batch.sequence, .unwritten_rows = batch.unwritten_rows, .cost_left = batch.cost_left};
  std::vector<ExponentSearch*> owners;
  for (ExponentSearch& search : batch.searches) {
    const KRangeSet touched = search.known().touched();  // what is half done is searched from its start
    for (const KRange& done : touched.ranges()) {
      const KRange range{std::max(done.first, search.asked().first),
                         std::min(done.last, search.asked().last)};
      if (range.empty()) continue;
      again.searches.emplace_back(search.exponent(), range, true, LedgerEntry{});
      owners.push_back(&search);
    }
  }
  search_afresh(again);  // the ledger names each factor that it had missed in a finished range
  for (size_t i = 0; i < owners.size(); ++i) {
    ExponentSearch& owner = *owners[i];
    for (const UInt256& k : again.searches[i].factors_in_range()) {
      if (!owner.add_factor(k)) continue;
      const bool was_begun = holds_factor(owner.known().begun, owner.exponent(), k);
      if (was_begun) services_.context.log.notice(missed_message(owner.exponent(), k));
      if (was_begun || owner.has_searched({k, k})) meter_.add<u64>(&ScanSummary::missed_factors, 1);
    }
    owner.add_searched(again.searches[i].asked());
  }
  batch.cost_left = again.cost_left;
  batch.needed_search = again.needed_search;
}

void Recheck::forget(const PassedUnit& unit) const {
  if (services_.ledger == nullptr) return;
  std::vector<SearchedRange> ranges;
  ranges.reserve(unit.spans.size());
  for (const Span& span : unit.spans) ranges.push_back({span.exponent, range_of(span)});
  services_.ledger->forget(ranges);
  if (unit.part) services_.ledger->forget(SearchedPart{unit.part->first, unit.part->second});
}

void Recheck::withdraw_doubted_units() {
  const std::lock_guard lock(mutex_);
  take_doubted_units();
  forget_doubted_units();
}

bool Recheck::take_doubted_units() {
  const size_t before = doubted_.size();
  for (const std::shared_ptr<DeviceRecord>& record : services_.records->all()) {
    std::deque<PassedUnit> units = record->take_doubted_units();
    if (units.empty()) continue;
    services_.context.log.notice(fmt::format("{} gave wrong results, so its last {} will be searched again",
                                             record->name(), counted(units.size(), "unit")));
    std::ranges::move(units, std::back_inserter(doubted_));
  }
  return doubted_.size() > before;
}

void Recheck::forget_doubted_units() const {
  for (size_t i = searching_first_ ? 1 : 0; i < doubted_.size(); ++i) forget(doubted_[i]);
}

void Recheck::leave_doubted_units() {
  {
    const std::lock_guard lock(mutex_);
    searching_first_ = false;
  }
  withdraw_doubted_units();
  const std::lock_guard lock(mutex_);
  std::set<u64> written;
  for (const PassedUnit& unit : doubted_) {
    if (!unit.unwritten_rows.expired()) continue;
    for (const Span& span : unit.spans) written.insert(span.exponent);
    if (unit.part) written.insert(unit.part->first);
  }
  if (written.empty()) return;
  services_.context.log.notice(
      fmt::format("results that were written for {} from {} to {} are in doubt, and were not searched again: "
                  "repeat their work",
                  counted(written.size(), "exponent"), *written.begin(), *written.rbegin()));
}

void Recheck::search_doubted_units(RowSink& sink) {
  u64 too_late = 0;
  while (true) {
    std::unique_lock lock(mutex_);
    if (take_doubted_units()) forget_doubted_units();
    if (doubted_.empty()) break;
    const PassedUnit& unit = doubted_.front();  // others only append
    searching_first_ = true;
    lock.unlock();

    Batch again{.unwritten_rows = unit.unwritten_rows.lock()};
    for (const Span& span : unit.spans)
      again.searches.emplace_back(span.exponent, range_of(span), true, LedgerEntry{});
    if (unit.part) {
      const auto& [exponent, part] = *unit.part;
      LedgerEntry all_else;
      all_else.searched.add(part.range);
      all_else.begun.withdraw(exponent, part, all_else.searched);
      again.searches.emplace_back(exponent, part.range, true, std::move(all_else));
    }
    search_afresh(again);
    for (const ExponentSearch& search : again.searches) {
      for (const UInt256& k : search.factors_in_range()) {
        if (std::ranges::count(unit.factors, std::pair(search.exponent(), k)) != 0) continue;
        services_.context.log.notice(missed_message(search.exponent(), k));
        missed_.push_back({search.exponent(), k});
        too_late += again.unwritten_rows || sink.amend({search.exponent(), Status::Factored, {k, k}}) ? 0 : 1;
      }
    }
    lock.lock();
    doubted_.pop_front();
    searching_first_ = false;
  }
  if (too_late > 0) {
    throw Fault(fmt::format("results that were written already lack {}, named above; {}",
                            counted(too_late, "factor"),
                            services_.ledger != nullptr ? "the ledger is corrected, so repeat the command"
                                                        : "repeat the command on another device"));
  }
}

void Recheck::correct_rows(Batch& batch, bool all_factors) const {
  if (missed_.empty()) return;
  std::vector<Row> corrected;
  for (size_t question = 0, row = 0; question < batch.asked.size(); ++question) {
    const Row& asked = batch.asked[question];
    const Row first = batch.rows[row];
    LedgerEntry found;
    for (; row < batch.row_ends[question]; ++row) {
      if (batch.rows[row].status == Status::Factored) found.add_factor(batch.rows[row].range.last);
    }
    for (const FoundFactor& missed : missed_) {
      if (missed.exponent == asked.exponent && asked.has_range() && asked.range.contains(missed.k))
        found.add_factor(missed.k);
    }
    if (found.factor_ks.empty()) corrected.push_back(first);
    if (!all_factors && found.factor_ks.size() > 1) found.factor_ks.resize(1);
    for (const UInt256& k : found.factor_ks)
      corrected.push_back({asked.exponent, Status::Factored, {asked.range.first, k}});
  }
  batch.rows = std::move(corrected);
}

}  // namespace mersenne
