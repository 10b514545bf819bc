#include "core/search/pipeline/batch_search.h"

#include <algorithm>
#include <chrono>
#include <numeric>

#include "core/base/errors.h"
#include "core/ledger/ledger.h"

namespace mersenne {
namespace {

// Most batches end sooner, and so reach the ledger once, with their rounds joined.
constexpr std::chrono::milliseconds kSavePeriod{200};

class BatchSearch {
 public:
  BatchSearch(Batch& batch, Dispatcher& dispatcher, Ledger* ledger, ScanMeter& meter,
              const std::function<void()>& now_and_then)
      : batch_(batch),
        dispatcher_(dispatcher),
        ledger_(ledger),
        meter_(meter),
        now_and_then_(now_and_then),
        open_(batch.searches.size()) {
    std::iota(open_.begin(), open_.end(), 0);
    if (ledger_ == nullptr) return;
    latest_unsaved_.resize(open_.size());
    unsaved_ranges_.reserve(open_.size());
  }

  void run() {
    RoundState state = RoundState::Finished;
    while (state == RoundState::Finished) {
      const std::shared_ptr<Round> round = plan_round();
      if (round->spans.empty()) break;
      state = search(round);
    }
    save();
    if (state == RoundState::Halted) throw Interrupted();
  }

 private:
  struct UnsavedUnit {
    std::shared_ptr<const Round> round;
    UnitBounds bounds;
    std::shared_ptr<const bool> withdrawn;
  };

  // Leaves in open_ the search of each span.
  std::shared_ptr<Round> plan_round() {
    auto round = std::make_shared<Round>();
    round->batch = batch_.sequence;
    round->unwritten_rows = batch_.unwritten_rows;
    round->ledger = ledger_;
    round->stop_at_factor = true;
    round->spans.reserve(open_.size());
    double known_k = 0;
    std::vector<u32> by_forms;
    for (const u32 index : open_) {
      ExponentSearch& search = batch_.searches[index];
      const auto next = search.next_span(sieve_);
      known_k += search.take_known_k();
      if (std::holds_alternative<std::monostate>(next)) {
        if (search.deduced()) keep_deduction(index);
        continue;
      }
      if (search.needs_all_factors()) round->stop_at_factor = false;
      const Span* const span = std::get_if<Span>(&next);
      if (span == nullptr) {
        round->forms.push_back(std::get<FormSpan>(next));
        by_forms.push_back(index);
        continue;
      }
      const std::size_t place = round->spans.size();
      round->spans.push_back(*span);
      open_[place] = index;
      if (tuned_engines_reach(*span)) {
        std::swap(round->spans[place], round->spans[round->tuned_spans]);
        std::swap(open_[place], open_[round->tuned_spans++]);
      }
    }
    open_.resize(round->spans.size());
    open_.insert(open_.end(), by_forms.begin(), by_forms.end());
    for (const FormSpan& form : round->forms) round->spans.push_back(form.as_span());
    round->searches = open_;
    meter_.add(&ScanSummary::k_from_ledger, known_k);
    meter_.add_done(batch_.cost_left, known_k);
    return round;
  }

  RoundState search(const std::shared_ptr<Round>& round) {
    batch_.needed_search = true;
    dispatcher_.submit(round);
    std::vector<SearchedUnit> searched;
    for (;;) {
      const RoundState state = dispatcher_.collect(*round, searched);
      for (const SearchedUnit& part : searched) {
        take_in(*round, part);
        if (ledger_ != nullptr) unsaved_units_.push_back({round, part.bounds, part.withdrawn});
      }
      if (std::chrono::steady_clock::now() - saved_at_ > kSavePeriod) save();
      if (state != RoundState::Running) return state;
    }
  }

  void take_in(const Round& round, const SearchedUnit& part) {
    const std::vector<Span>& spans = round.spans;
    for (const SpanFactor& factor : part.factors) {
      const UInt256 k = spans[factor.span].k_first + factor.offset;
      batch_.searches[open_[factor.span]].add_factor(k);
      if (ledger_ != nullptr) unsaved_factors_.push_back({spans[factor.span].exponent, k});
    }
    if (const FormSpan* form = round.form_at(part.bounds.first_span)) {
      const FormPart slice = form->slice(part.bounds.begin, part.bounds.end);
      batch_.searches[open_[part.bounds.first_span]].add_part(slice);
      return meter_.add_done(batch_.cost_left, slice.k_done(form->exponent));
    }
    double k_searched = 0;
    for (u32 span = part.bounds.first_span; span <= part.bounds.last_span; ++span)
      k_searched += static_cast<double>(part.bounds.end_in(span, spans) - part.bounds.begin_in(span));
    meter_.add_done(batch_.cost_left, k_searched);
  }

  void keep_unit(const Round& round, const UnitBounds& bounds) {
    if (const FormSpan* form = round.form_at(bounds.first_span))
      return unsaved_parts_.push_back({form->exponent, form->slice(bounds.begin, bounds.end)});
    for (u32 span = bounds.first_span; span <= bounds.last_span; ++span) {
      const UInt256& first = round.spans[span].k_first;
      keep_range(round.searches[span],
                 {first + bounds.begin_in(span), first + (bounds.end_in(span, round.spans) - 1)});
    }
  }

  void keep_range(u32 index, const KRange& range) {
    const u64 exponent = batch_.searches[index].exponent();
    // The index may be stale, but whatever it names is only extended by a range that truly continues it.
    if (latest_unsaved_[index] < unsaved_ranges_.size()) {
      SearchedRange& latest = unsaved_ranges_[latest_unsaved_[index]];
      if (latest.exponent == exponent && latest.range.last + 1 == range.first) {
        latest.range.last = range.last;
        return;
      }
    }
    latest_unsaved_[index] = static_cast<u32>(unsaved_ranges_.size());
    unsaved_ranges_.push_back({exponent, range});
  }

  void keep_deduction(u32 index) {
    const ExponentSearch& search = batch_.searches[index];
    if (ledger_ == nullptr || search.has_searched(search.asked())) return;
    keep_range(index, search.asked());
    for (const UInt256& k : search.factors_in_range()) unsaved_factors_.push_back({search.exponent(), k});
  }

  void save() {
    if (!unsaved_units_.empty() || !unsaved_ranges_.empty()) {
      const auto no_withdrawal = dispatcher_.withdrawals().hold_off();
      for (const UnsavedUnit& unit : unsaved_units_) {
        if (!*unit.withdrawn) keep_unit(*unit.round, unit.bounds);
      }
      ledger_->record(unsaved_ranges_, unsaved_factors_, unsaved_parts_);
    }
    unsaved_units_.clear();
    unsaved_parts_.clear();
    unsaved_ranges_.clear();
    unsaved_factors_.clear();
    saved_at_ = std::chrono::steady_clock::now();
    if (now_and_then_) now_and_then_();
  }

  Batch& batch_;
  Dispatcher& dispatcher_;
  const SieveChoice sieve_ = dispatcher_.sieve_choice();
  Ledger* ledger_;
  ScanMeter& meter_;
  const std::function<void()>& now_and_then_;
  std::vector<u32> open_;  // the searches that have no answer yet

  std::vector<UnsavedUnit> unsaved_units_;
  std::vector<SearchedRange> unsaved_ranges_;
  std::vector<SearchedPart> unsaved_parts_;
  std::vector<FoundFactor> unsaved_factors_;
  std::vector<u32> latest_unsaved_;  // for each search
  std::chrono::steady_clock::time_point saved_at_ = std::chrono::steady_clock::now();
};

}  // namespace

void search_batch(Batch& batch, Dispatcher& dispatcher, Ledger* ledger, ScanMeter& meter,
                  const std::function<void()>& now_and_then) {
  BatchSearch(batch, dispatcher, ledger, meter, now_and_then).run();
}

}  // namespace mersenne
