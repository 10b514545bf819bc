#include "core/search/pipeline/doubted_units.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/base/counts.h"
#include "core/search/pipeline/batch_search.h"
#include "core/search/pipeline/recheck.h"

namespace mersenne {
namespace {

KRange range_of(const Span& span) { return {span.k_first, span.k_first + (span.count - 1)}; }

void forget(Ledger& ledger, const PassedUnit& unit) {
  std::vector<SearchedRange> ranges;
  ranges.reserve(unit.spans.size());
  for (const Span& span : unit.spans) ranges.push_back({span.exponent, range_of(span)});
  ledger.forget(ranges);
  if (unit.part) ledger.forget(SearchedPart{unit.part->first, unit.part->second});
}

}  // namespace

Withdrawals::Subscription withdraw_doubted_units_from(Ledger& ledger, DeviceRecords& records,
                                                      const Log& log) {
  return records.withdrawals().subscribe([&ledger, log](const std::deque<PassedUnit>& units) {
    try {
      for (const PassedUnit& unit : units) {
        if (unit.ledger == &ledger) forget(ledger, unit);
      }
      ledger.commit();
    } catch (const Fault& fault) {  // the ledger throws it again at its next use, which ends the run
      log.notice(fmt::format("work that is in doubt stays in the ledger, so run `scan --recheck`: {}",
                             fault.what()));
    }
  });
}

bool DoubtedUnits::has_any() {
  for (const std::shared_ptr<DeviceRecord>& record : services_.records->all())
    std::ranges::move(record->take_doubted_units(), std::back_inserter(units_));
  return !units_.empty();
}

void DoubtedUnits::tell_of_those_left() {
  if (!has_any()) return;
  std::set<u64> written;
  for (const PassedUnit& unit : units_) {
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

std::vector<FoundFactor> DoubtedUnits::factors_missed_by(const PassedUnit& unit,
                                                         std::shared_ptr<const void> unwritten_rows) {
  Batch again{.unwritten_rows = std::move(unwritten_rows)};
  for (const Span& span : unit.spans)
    again.searches.emplace_back(span.exponent, range_of(span), true, LedgerEntry{});
  if (unit.part) {
    const auto& [exponent, part] = *unit.part;
    LedgerEntry all_else;
    all_else.searched.add(part.range);
    all_else.begun.withdraw(exponent, part, all_else.searched);
    again.searches.emplace_back(exponent, part.range, true, std::move(all_else));
  }
  const bool was_recheck =
      services_.ledger != nullptr && unit.ledger != nullptr && unit.ledger == services_.rechecked;
  search_batch(again, dispatcher_, was_recheck ? services_.rechecked : services_.ledger, meter_);

  std::vector<FoundFactor> missed;
  for (const ExponentSearch& search : again.searches) {
    for (const UInt256& k : search.factors_in_range()) {
      if (std::ranges::count(unit.factors, std::pair(search.exponent(), k)) != 0) continue;
      if (was_recheck && !services_.ledger->look_up(search.exponent()).add_factor(k)) continue;
      missed.push_back({search.exponent(), k});
    }
  }
  if (was_recheck) {
    services_.ledger->record({}, missed);
    meter_.add<u64>(&ScanSummary::missed_factors, missed.size());
  }
  return missed;
}

void DoubtedUnits::search_again(RowSink& sink) {
  u64 too_late = 0;
  for (; has_any(); units_.pop_front()) {
    const std::shared_ptr<const void> unwritten_rows = units_.front().unwritten_rows.lock();
    for (const FoundFactor& factor : factors_missed_by(units_.front(), unwritten_rows)) {
      const auto& [exponent, k] = factor;
      services_.context.log.notice(missed_factor_notice(exponent, k));
      missed_.push_back(factor);
      too_late += unwritten_rows || sink.amend({exponent, Status::Factored, {k, k}}) ? 0 : 1;
    }
  }
  if (too_late > 0) {
    throw Fault(fmt::format("results that were written already lack {}, named above; {}",
                            counted(too_late, "factor"),
                            services_.ledger != nullptr ? "the ledger is corrected, so repeat the command"
                                                        : "repeat the command on another device"));
  }
}

void DoubtedUnits::correct_rows(Batch& batch, bool all_factors) const {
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
