#include "core/factoring/ecm/curve_runner.h"

#include <fmt/format.h>

#include "core/base/background.h"
#include "core/base/out_of_device_memory.h"
#include "core/base/stopwatch.h"
#include "core/factoring/ecm/curve_steps.h"
#include "core/factoring/ecm/library_stages.h"
#include "core/jobs/slice_pace.h"
#include "core/math/fractions.h"
#include "core/math/lcm.h"
#include "core/squaring/modulus.h"
#include "core/squaring/squarer_batch.h"

namespace mersenne {
namespace {

// Between two slices, a GPU waits one or two microseconds for the host's work on each curve. So thousands of
// curves need longer slices, though never so long that a stop or a rest comes late.
double slice_seconds(u64 curves) { return std::clamp(1.2e-4 * static_cast<double>(curves), 0.2, 0.45); }

}  // namespace

CurveRunner::CurveRunner(SquaringDevice& device, u64 exponent, std::optional<u64> memory_bytes,
                         RunContext context)
    : device_(device),
      exponent_(exponent),
      context_(std::move(context)),
      room_(device, exponent, memory_bytes, context_.stop) {}

void CurveRunner::run(CurveBatch& batch, const BatchWatcher& watcher, u64 curves_after) {
  CurveRange& range = batch.range;
  // A batch that began with more memory leaves its last curves to the next.
  range.count = std::min(range.count, room_.curves_that_fit());
  const bool works_ahead = room_.works_ahead(range.count);
  if (!works_ahead || table_.size() != range.count) table_ = {};
  const std::vector<Curve> curves = take_up(batch);
  while (batch.stage < CurveStage::Ended) {
    if (batch.stage == CurveStage::Start || batch.position == batch.length) {
      begin_next_stage(batch);
      continue;
    }
    const bool is_second = batch.stage == CurveStage::Second;
    const StageWork work{exponent_, device_, batch, curves, is_second ? table_ : ladder_, longer_than_};
    try {
      const std::unique_ptr<CheckedSequence> sequence = make_sequence(work);
      const bool is_last = is_second || range.bounds.b2 <= range.bounds.b1;
      if (works_ahead && is_last && curves_after > 0 && !next_.valid())
        prepare({range[range.count], std::min(curves_after, range.count)});
      if (!run_stage(work, *sequence, watcher)) return;
    } catch (const WrongResult& error) {
      work.places = {};
      count_error(batch, error.what());
    }
    ladder_ = {};
  }
}

std::vector<Curve> CurveRunner::curves_of(const CurveRange& range) const {
  const MersenneModulus modulus(exponent_);
  std::vector<Curve> curves(range.count);
  for_each_on_cores(device_, curves.size(),
                    [&](size_t curve) { curves[curve] = Curve(range[curve], modulus.value()); });
  return curves;
}

std::vector<CurveState> CurveRunner::start_states(const std::vector<Curve>& curves) const {
  const bool by_library = room_.library_takes_stage_1(curves.size());
  // A small sigma's fractions have digits that repeat, and their squares would overflow a transform. This
  // prime is 3 modulo 8, so it divides no M_p, and the digits of its inverse look random.
  const mpz_class scale =
      by_library ? 1 : quotient_modulo(1, 4'294'967'291U, MersenneModulus(exponent_).value());
  std::vector<CurveState> states(curves.size());
  for_each_on_cores(device_, curves.size(), [&](size_t curve) {
    CurvePoint start{curves[curve].start_x, scale};
    MersenneModulus(exponent_).multiply(start.x, scale);
    states[curve] = by_library ? CurveState{start} : CurveState{{scale, 0}, start};
  });
  return states;
}

void CurveRunner::prepare(const CurveRange& range) {
  next_ = std::async(std::launch::async, [this, range, longer_than = longer_than_] {
    Prepared next{range, curves_of(range)};
    CurveBatch batch{.curves = start_states(next.curves)};
    try {
      load_curve_ladder({exponent_, device_, batch, next.curves, next.ladder, longer_than});
    } catch (const WrongResult&) {
      next.ladder = {};  // it is loaded again when its turn comes
    } catch (const OutOfDeviceMemory&) {
      next.ladder = {};
    }
    next.states = std::move(batch.curves);
    return next;
  });
}

// Gives the batch its states, if it has none yet.
std::vector<Curve> CurveRunner::take_up(CurveBatch& batch) {
  const CurveRange& range = batch.range;
  ladder_ = {};
  if (batch.stage != CurveStage::Start) {
    batch.curves.resize(range.count);
    return curves_of(range);
  }
  Prepared next = next_.valid() ? next_.get() : Prepared();
  if (next.range.first.kind != range.first.kind || next.range.first.sigma != range.first.sigma ||
      next.range.count != range.count) {
    next = {range, curves_of(range)};
    next.states = start_states(next.curves);
  }
  batch.curves = std::move(next.states);
  ladder_ = std::move(next.ladder);
  return std::move(next.curves);
}

void CurveRunner::begin_next_stage(CurveBatch& batch) {
  const auto [b1, b2] = batch.range.bounds;
  const auto begin = [&](CurveStage stage, u64 length) {
    batch.stage = stage;
    batch.position = stage == CurveStage::Ended ? length : 0;
    batch.length = length;
  };
  if (batch.stage == CurveStage::Start) {
    const bool by_library = room_.library_takes_stage_1(batch.range.count);
    begin(by_library ? CurveStage::Primes : CurveStage::Ladder,
          by_library ? b1 : mpz_sizeinbase(multiplier(b1).get_mpz_t(), 2));
  } else if (batch.stage == CurveStage::Second || b2 <= b1) {
    begin(CurveStage::Ended, 1);
  } else {
    begin(CurveStage::Second, b2);
  }
}

std::unique_ptr<CheckedSequence> CurveRunner::make_sequence(const StageWork& work) {
  const CurveRange& range = work.batch.range;
  if (work.batch.stage == CurveStage::Ladder) {
    while (work.places.size() == 0 && !load_curve_ladder(work)) {
      if (std::exchange(table_, {}).size() == 0) throw Fault("its memory does not hold the curves");
    }
    return make_curve_ladder(work, multiplier(range.bounds.b1));
  }
  if (work.batch.stage == CurveStage::Primes || room_.library_takes_stage_2(range.bounds.b2, range.count))
    return make_library_curves(work, room_.library_room(range.count));
  return make_curve_pairing(work, room_.table_size(range.count));
}

// Throws WrongResult if a check fails.
bool CurveRunner::run_stage(const StageWork& work, CheckedSequence& sequence, const BatchWatcher& watcher) {
  constexpr u64 kMostStepsASlice = 50'000;  // so that their list stays small
  CurveBatch& batch = work.batch;
  const bool is_second = batch.stage == CurveStage::Second;
  const double first_share = room_.share_of_stage_1(batch.range.bounds, batch.range.count);
  for (SlicePace pace(exponent_ * batch.range.count, slice_seconds(batch.range.count));
       batch.position < batch.length;) {
    const Stopwatch stopwatch;
    const u64 budget = std::clamp<u64>(pace.budget(), CurveSteps::kProductsABit, kMostStepsASlice);
    if (!sequence.advance(budget)) throw WrongResult("too much round-off, or a failed check");
    gpu_seconds_ += work.places.gpu_seconds();
    pace.record(budget, budget, stopwatch.seconds());

    const double share = static_cast<double>(sequence.iteration()) / static_cast<double>(batch.length);
    if (!watcher.goes_on(is_second ? first_share + (1 - first_share) * share : first_share * share))
      return false;
    const bool saves = watcher.save_is_due();
    if (!saves && !context_.stop.stop_requested() && sequence.iteration() < batch.length) continue;
    const u64 checked_before = batch.position;
    if (!sequence.capture()) throw WrongResult("a failed check");
    if (batch.position > checked_before) errors_in_a_row_ = 0;
    throw_if_stopped(context_.stop);
    if (saves) watcher.save();
  }
  return true;
}

// A glitch does not come back. Round-off does, and a longer transform cures it.
void CurveRunner::count_error(const CurveBatch& batch, std::string_view cause) {
  constexpr u32 kErrorsThatLengthen = 2;
  constexpr u32 kErrorsThatGiveUp = 5;
  ++errors_;
  context_.log.notice(fmt::format("M{}: {} in stage {} of ECM on {}; going back to the last check", exponent_,
                                  cause, batch.stage == CurveStage::Second ? 2 : 1, device_.name()));
  if (++errors_in_a_row_ == kErrorsThatGiveUp) {
    throw WrongResult(fmt::format("the curves on M{} failed {} times in a row on {}", exponent_,
                                  errors_in_a_row_, device_.name()));
  }
  throw_if_stopped(context_.stop);
  if (errors_in_a_row_ < kErrorsThatLengthen) return;
  if (const auto offer =
          device_.batch_offer(CurveSteps::request_for(exponent_, batch.range.count, true, longer_than_))) {
    longer_than_ = offer->words;
  } else if (const auto squarer =
                 device_.make_squarer({.exponent = exponent_, .longer_than = longer_than_})) {
    longer_than_ = squarer->transform().words;
  }
}

const mpz_class& CurveRunner::multiplier(u64 b1) {
  if (multiplier_.first != b1)
    multiplier_ = {b1, call_unless_stopped([b1] { return lcm_up_to(b1); }, context_.stop)};
  return multiplier_.second;
}

}  // namespace mersenne
