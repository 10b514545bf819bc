#include "core/search/pipeline/unit_runner.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/errors.h"
#include "core/base/stopwatch.h"
#include "core/math/k_range.h"
#include "core/search/pipeline/ghz_days.h"

namespace mersenne {

UnitOutcome UnitRunner::run(SearchEngine& engine, const QueuedUnit& work,
                            const std::function<void()>& engine_done) {
  UnitOutcome outcome;
  WorkUnit unit{spans_of(work), family_};
  SearchResult result;
  try {
    checker_->prepare(engine, unit);
    const Stopwatch stopwatch;
    result = engine.search(unit);
    outcome.seconds = stopwatch.seconds();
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
  outcome.factors = std::move(checked.factors);
  for (SpanFactor& factor : outcome.factors) {
    outcome.passed.factors.emplace_back(unit.spans[factor.span].exponent,
                                        unit.spans[factor.span].k_first + factor.offset);
    factor.span += work.bounds.first_span;
    factor.offset += work.bounds.begin_in(factor.span);
  }
  for (const Span& span : unit.asked_spans()) {
    const auto count = static_cast<double>(span.count);
    outcome.k_searched += count;
    outcome.ghz_days +=
        count * ghz_days_per_k(candidate_at(span.exponent, span.k_first + span.count / 2).bit_width());
  }
  if (family_ == KernelFamily::Fp64 && !told_of_fallback_) tell_if_fp64_fell_back(engine, unit, result);
  unit.spans.resize(unit.asked_spans().size());
  outcome.passed.spans = std::move(unit.spans);
  outcome.passed.near_misses = checked.near_miss_marks.size();
  outcome.passed.unwritten_rows = work.round->unwritten_rows;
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
