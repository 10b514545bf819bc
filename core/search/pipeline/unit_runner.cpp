#include "core/search/pipeline/unit_runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/base/errors.h"
#include "core/base/stopwatch.h"
#include "core/math/k_range.h"
#include "core/search/pipeline/ghz_days.h"

namespace mersenne {

namespace {

void add_searched(UnitOutcome& outcome, u64 exponent, const UInt256& middle_k, double k_count) {
  outcome.k_searched += k_count;
  outcome.ghz_days += k_count * ghz_days_per_k(candidate_at(exponent, middle_k).bit_width());
}

void describe_spans(const QueuedUnit& work, std::vector<Span> spans, std::vector<SpanFactor> factors,
                    UnitOutcome& outcome) {
  for (SpanFactor& factor : factors) {
    outcome.passed.factors.emplace_back(spans[factor.span].exponent,
                                        spans[factor.span].k_first + factor.offset);
    factor.span += work.bounds.first_span;
    factor.offset += work.bounds.begin_in(factor.span);
  }
  for (const Span& span : spans)
    add_searched(outcome, span.exponent, span.k_first + span.count / 2, static_cast<double>(span.count));
  outcome.factors = std::move(factors);
  outcome.passed.spans = std::move(spans);
}

void describe_part(const QueuedUnit& work, const WorkUnit& unit, const CheckedUnit& checked,
                   UnitOutcome& outcome) {
  const auto& [exponent, part] = *outcome.passed.part;
  std::set<u64> ks(checked.ks_in_regions.begin(), checked.ks_in_regions.end());
  for (const SpanFactor& factor : checked.factors)
    ks.insert(unit.spans[factor.span].k_first.low64() + factor.offset);
  for (const u64 k : ks) {
    outcome.passed.factors.emplace_back(exponent, k);
    outcome.factors.push_back({work.bounds.first_span, k - part.range.first.low64()});
  }
  add_searched(outcome, exponent, part.range.first + part.range.size() / 2, part.k_done(exponent));
}

}  // namespace

UnitOutcome UnitRunner::run(SearchEngine& engine, const QueuedUnit& work,
                            const std::function<void()>& engine_done) {
  UnitOutcome outcome;
  const FormSpan* const form = work.round->form_at(work.bounds.first_span);
  if (form != nullptr)
    outcome.passed.part = {form->exponent, form->slice(work.bounds.begin, work.bounds.end)};
  WorkUnit unit =
      form != nullptr ? unit_of(form->exponent, outcome.passed.part->second) : WorkUnit{spans_of(work)};
  unit.family = family_;
  SearchResult result;
  try {
    checker_->prepare(engine, unit);
    const Stopwatch stopwatch;
    result = engine.search(unit);
    outcome.seconds = stopwatch.seconds() - result.seconds_rested;
  } catch (const Fault& fault) {
    outcome.failure = fault.what();
    outcome.wrong_result = dynamic_cast<const WrongResult*>(&fault) != nullptr;
    return outcome;
  } catch (const Interrupted&) {
    return {.abandoned = true};
  }
  engine_done();
  if (result.overflowed) {
    outcome.overflowed = true;
    outcome.failure = "the hit queue overflowed";
    return outcome;
  }

  auto checked = checker_->check(engine, unit, result);
  outcome.failure = std::move(checked.failure);
  outcome.wrong_result = !outcome.failure.empty();
  outcome.doubts_earlier_units = checked.doubts_earlier_units;
  if (!outcome.failure.empty()) return outcome;

  outcome.residues_recomputed = checked.recomputed;
  outcome.sampled = unit.sample_seed.has_value();
  if (family_ == KernelFamily::Fp64 && !told_of_fallback_) tell_if_fp64_fell_back(engine, unit, result);
  outcome.passed.near_misses = checked.near_miss_marks.size();
  outcome.passed.unwritten_rows = work.round->unwritten_rows;
  outcome.passed.ledger = work.round->ledger;
  unit.spans.resize(unit.asked_spans().size());
  if (form != nullptr) {
    describe_part(work, unit, checked, outcome);
  } else {
    describe_spans(work, std::move(unit.spans), std::move(checked.factors), outcome);
  }
  return outcome;
}

void UnitRunner::tell_if_fp64_fell_back(SearchEngine& engine, const WorkUnit& unit,
                                        const SearchResult& result) {
  const auto other = std::find_if(result.pieces.begin(), result.pieces.end(), [&](const Piece& piece) {
    return piece.kernel->family != KernelFamily::Fp64 && piece.span < unit.asked_spans().size() &&
           unit.spans[piece.span].exponent >= kSmallestTunedExponent;
  });
  if (other == result.pieces.end() || told_of_fallback_.exchange(true)) return;

  const std::span<const KernelSpec> kernels = engine.kernels();
  const bool has_fp64 = std::any_of(kernels.begin(), kernels.end(), [](const KernelSpec& kernel) {
    return kernel.family == KernelFamily::Fp64;
  });
  const bool by_gmp = other->kernel->family == KernelFamily::Gmp;
  const Span& span = unit.spans[other->span];
  const std::string reason =
      has_fp64 || by_gmp ? fmt::format("candidates of {} bits are outside its range",
                                       candidate_at(span.exponent, span.k_first + other->offset).bit_width())
                         : fmt::format("{} has no FP64", engine.name());
  log_.inform(fmt::format("--kernel fp64 falls back to {}: {}", by_gmp ? "GMP" : "Montgomery", reason));
}

}  // namespace mersenne
