#include "core/factoring/ecm/ecm_job.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/parallel_for.h>

#include "core/base/background.h"
#include "core/base/counts.h"
#include "core/ledger/cofactor.h"
#include "core/ledger/entry_records.h"
#include "core/ledger/origins.h"
#include "core/squaring/modulus.h"
#include "core/system/durable_file.h"

namespace mersenne {
namespace {

// Its level is the first that was not complete when it began, which only its checkpoint remembers.
bool chooses_its_level(const CurveGoal& goal) { return !goal.b1 && !goal.digits; }

// Jobs that count their curves in the ledger share their checkpoints. No assignment has any of these numbers.
u64 checkpoint_owner(const CurveGoal& goal) {
  return goal.assignment != 0 ? goal.assignment : goal.first ? 2 : chooses_its_level(goal) ? 1 : 0;
}

}  // namespace

void validate_curves(const EcmRequest& request) {
  const u64 least = CurveRoom::least_bytes(request.exponent);
  if (request.memory_bytes.value_or(least) < least) {
    throw UsageError(fmt::format("--memory: one curve on M{} needs {} MB", request.exponent,
                                 grouped((least + 999'999) / 1'000'000)));
  }
  const std::optional<CurveName>& first = request.goal.first;
  if (!first) return;
  if (request.goal.curves.value_or(1) - 1 > first->last_sigma_of_kind() - first->sigma) {
    throw UsageError(fmt::format("the curves from sigma {} on would pass the last of their kind, {}",
                                 first->text(), first->last_sigma_of_kind()));
  }
  constexpr u64 kMostBitsOfADiscriminant = 2'000;
  if (request.exponent > kMostBitsOfADiscriminant) return;
  const MersenneModulus modulus(request.exponent);
  if (singular_part_of(*first, modulus.value()) == modulus.value()) {
    throw UsageError(fmt::format("the curve of sigma {} is singular modulo M{}: take another", first->text(),
                                 request.exponent));
  }
}

EcmJob::EcmJob(EcmRequest request, CheckpointSettings checkpoints, JobProgressHandler on_progress)
    : request_(std::move(request)),
      checkpoints_(std::move(checkpoints)),
      on_progress_(std::move(on_progress)),
      entry_{.exponent = request_.exponent} {}

void EcmJob::set_goal(const Log& log) {
  goal_ = request_.goal;
  if (chooses_its_level(goal_)) {
    for (const SavedRun& run : saved_runs(checkpoints_.folder, exponent(), kCurvesRun)) {
      const std::optional<SavedCurves> saved = run.state ? SavedCurves::from(*run.state) : std::nullopt;
      if (saved && saved->owner == checkpoint_owner(request_.goal))
        goal_.digits = level_nearest(saved->batch.range.bounds.b1).digits;
    }
  }
  goal_ = goal_.resolved(entry_);
  modulus_ = MersenneModulus(exponent()).value() /
             (request_.known_part != 0 ? request_.known_part : product_of(known_factors(entry_)));
  const bool was_needless =
      std::exchange(needs_no_curves_, modulus_ == 1 || exponent() == 2 ||
                                          (!goal_.runs_afresh() && cofactor_of(entry_).is_prime == true));
  if (needs_no_curves_ && !was_needless)
    log.inform(fmt::format("M{} has no factor left to find", exponent()));
  next_ = result_.first = goal_.first.value_or(CurveName{CurveKind::Suyama, goal_.draw_sigma(entry_)});
  result_.bounds = {};
  LedgerEntry ours;
  add_curves(ours, own_curves(entry_));
  result_.rests_on_imports =
      !needs_no_curves_ && goal_.effort_left(entry_) == 0 && goal_.effort_left(ours) > 0;
}

bool EcmJob::ledger_may_answer() const {
  return !is_over_ || (result_.found.empty() && !goal_.runs_afresh() && !chooses_its_level(request_.goal));
}

bool EcmJob::recall(const LedgerEntry& entry, const Log& log) {
  entry_ = entry;
  set_goal(log);
  if (has_curves_left() || !saved_runs(checkpoints_.folder, exponent(), kCurvesRun).empty()) return false;
  sum_up();
  return true;
}

bool EcmJob::begin(const RunContext& context) {
  set_goal(context.log);
  resume(context.log);
  since_save_.restart();
  if (batch_ && batch_->stage >= CurveStage::Ended) {
    start_gcd();
    take_gcd(context);
  }
  return batch_ || has_curves_left();
}

bool EcmJob::may_take_up(const SavedCurves& saved) const {
  const CurveRange& range = saved.batch.range;
  if (saved.owner != checkpoint_owner(request_.goal) || !goal_.takes_bounds(range.bounds) ||
      saved.batch.modulus % modulus_ != 0)
    return false;
  if (goal_.first && (saved.first_sigma != goal_.first->sigma || range.first.kind != goal_.first->kind))
    return false;
  return goal_.runs_afresh() ? range.first.sigma - saved.first_sigma + range.count <= goal_.curves
                             : goal_.is_in_band(range.first);
}

void EcmJob::resume(const Log& log) {
  for (SavedRun& run : saved_runs(checkpoints_.folder, exponent(), kCurvesRun, log)) {
    if (!run.state) files_ = run.files;  // nobody can use it
    std::optional<SavedCurves> saved = run.state ? SavedCurves::from(*run.state) : std::nullopt;
    if (!saved || !may_take_up(*saved)) continue;
    files_ = run.files;
    CurveBatch& batch = saved->batch;
    if (batch.stage != CurveStage::Settled) {
      batch.modulus = modulus_;
      // A kill may have come long after the save, when later batches had ended too.
      LedgerEntry with_batch = entry_;
      if (!goal_.runs_afresh() && (!add_curves(with_batch, {batch.range}) || !has_curves_left())) return;
    }
    if (batch.stage < CurveStage::Ended) {
      log.inform(fmt::format("M{} resumes {} from sigma {}", exponent(), counted(batch.range.count, "curve"),
                             batch.range.first.text()));
    }
    result_.first.sigma = saved->first_sigma;
    next_ = batch.range.first;
    batch_ = std::move(batch);
    return;
  }
}

u64 EcmJob::curves_done(u64 b1) const {
  return goal_.runs_afresh() ? next_.sigma - result_.first.sigma : goal_.curves_done(b1, entry_);
}

u64 EcmJob::curves_left(const CurveBounds& bounds) const {
  if (needs_no_curves_ || !result_.found.empty()) return 0;
  if (goal_.runs_afresh()) return goal_.curves.value_or(0) - curves_done(bounds.b1);
  return goal_.curves_left(bounds, entry_);
}

bool EcmJob::has_curves_left() const {
  const u64 b1 = goal_.next_b1(entry_);
  return curves_left({b1, b1}) > 0;
}

double EcmJob::effort_left() const {
  if (!goal_.runs_afresh()) return goal_.effort_left(entry_);
  return static_cast<double>(goal_.next_b1(entry_)) * static_cast<double>(curves_left({}));
}

bool EcmJob::run_on(SquaringDevice& device, const RunContext& context) {
  if (!device.can_square()) return false;
  CurveRunner runner(device, exponent(), request_.memory_bytes, context);
  const auto is_running = std::make_shared<bool>();
  JobProgress progress{
      .exponent = exponent(), .device = device.name(), .stage = "ECM", .kind = kCurvesRun, .run = is_running};
  try {
    while (batch_ || has_curves_left()) {
      if (!batch_) {
        const u64 b1 = goal_.next_b1(entry_);
        // An assignment's result has one B2.
        const bool keeps_b2 = goal_.runs_afresh() && result_.bounds.b1 == b1;
        const CurveBounds bounds = goal_.b2   ? CurveBounds{b1, *goal_.b2}
                                   : keeps_b2 ? result_.bounds
                                              : runner.room().best_bounds(b1);
        batch_ = {{next_, std::min(curves_left(bounds), runner.room().curves_that_fill()), bounds}, modulus_};
      }
      if (!files_ && chooses_its_level(request_.goal)) save(*batch_, context.log);
      result_.transform_length = runner.room().transform_words(batch_->range.count);
      run_batch(runner, progress, context);
      take_gcd(context);
      if (!result_.found.empty()) break;
      start_gcd();
      if (device.cores() > 0) take_gcd(context);  // no core would be free for it
    }
  } catch (const std::runtime_error&) {
    save_work(context.log);
    throw;
  }
  batch_.reset();
  return true;
}

void EcmJob::run_batch(CurveRunner& runner, JobProgress& progress, const RunContext& context) {
  const CurveRange& range = batch_->range;
  const u64 done = curves_done(range.bounds.b1);
  const u64 to_run = std::max(curves_left(range.bounds), range.count);
  progress.last_iteration = kIterationsACurve * (done + to_run);
  // In the units of effort_left().
  const double left = effort_left();
  const double of_a_curve =
      static_cast<double>(range.bounds.b1) *
      (goal_.is_of_levels() ? curve_weight(level_nearest(range.bounds.b1), range.first.kind, range.bounds)
                            : 1);
  const double all = std::max(left, goal_.effort_left({}));
  const Stopwatch stopwatch;
  std::optional<double> resumed_at;
  if (batch_->stage == CurveStage::Start) resumed_at = 0;
  const auto goes_on = [&](double share) {
    if (ended_ && ended_->divisor.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
      take_gcd(context);
    const double curves = share * static_cast<double>(range.count);
    if (!resumed_at) resumed_at = curves;
    // Its first slices are short, and include its set-up.
    if (curves > *resumed_at && (share == 1 || stopwatch.seconds() > 1))
      progress.seconds_per_iteration = stopwatch.seconds() / (curves - *resumed_at) / kIterationsACurve;
    progress.iteration = kIterationsACurve * done + static_cast<u64>(kIterationsACurve * curves);
    progress.errors = runner.errors();
    progress.job_share = std::clamp(1 - (left - curves * of_a_curve) / std::max(all, 1.0), 0.0, 1.0);
    if (on_progress_) on_progress_(progress);
    return result_.found.empty();
  };
  runner.run(*batch_, {[&] { return save_is_due(); }, [&] { save_work(context.log); }, goes_on},
             to_run - range.count);
}

void EcmJob::start_gcd() {
  auto batch = std::make_shared<CurveBatch>(std::exchange(batch_, std::nullopt).value());
  add_curves(entry_, {batch->range});
  next_ = batch->range[batch->range.count];
  result_.bounds = batch->range.bounds;
  ended_ = {batch,
            start_in_background([batch, exponent = exponent()] { return divisor_of(*batch, exponent); })};
}

// A find is saved before the ledger has it, so that a run which is killed before its output reports it again.
void EcmJob::take_gcd(const RunContext& context) {
  if (!ended_) return;
  CurveBatch& batch = *ended_->batch;
  wait_unless_stopped(ended_->divisor, context.stop);
  const bool is_new = batch.stage != CurveStage::Settled;
  if (is_new) append_save_lines(batch);
  batch.stage = CurveStage::Settled;  // only now, so that a write which failed is repeated
  LedgerEntry news{.exponent = exponent()};
  add_curves(news, {batch.range});
  if (const mpz_class& divisor = ended_->divisor.get(); divisor != 1) {
    if (is_new) save(batch, context.log);
    result_.found = finds_of(batch, exponent(), divisor, context.stop);
  }
  for (const CurveFind& find : result_.found) {
    add_found_factor(news, find.prime, Evidence::Ecm);
    const std::string stage = find.stage == 0 ? "its set-up" : fmt::format("stage {}", find.stage);
    context.log.inform(
        announcement_of(exponent(), find.prime, fmt::format("the curve {} in {}", find.curve.text(), stage)));
  }
  record_early(news);
  if (files_ && goal_.runs_afresh() && result_.found.empty() && !has_curves_left()) save(batch, context.log);
  ended_.reset();
}

void EcmJob::append_save_lines(const CurveBatch& batch) const {
  if (request_.save_file.empty()) return;
  std::vector<std::string> lines(batch.curves.size());
  tbb::parallel_for(size_t{0}, lines.size(), [&](size_t index) {
    const CurveName name = batch.range[index];
    lines[index] = save_line(exponent(), name, batch.range.bounds.b1,
                             Curve(name, batch.modulus).affine(batch.curves[index].point, batch.modulus));
  });
  append_durably(request_.save_file, fmt::to_string(fmt::join(lines, "")));
}

// Under a minute apart, also where a batch is large.
bool EcmJob::save_is_due() const {
  const double bytes =
      static_cast<double>(exponent()) / 2 * static_cast<double>(batch_ ? batch_->range.count : 1);
  return since_save_.seconds() >= checkpoints_.seconds.value_or(std::clamp(bytes / 200'000, 5.0, 40.0));
}

// While a gcd is under way, the batch after it has hardly begun.
void EcmJob::save_work(const Log& log) {
  if (ended_) return save(*ended_->batch, log);
  if (batch_ && result_.found.empty()) save(*batch_, log);
}

// A full disk does not end a run, which needs no disk to finish.
void EcmJob::save(const CurveBatch& batch, const Log& log) {
  try {
    if (!checkpoints_.folder.empty()) {
      if (!files_) files_ = CheckpointFiles::unused(checkpoints_.folder, exponent(), kCurvesRun);
      files_->save(
          SavedCurves{checkpoint_owner(request_.goal), result_.first.sigma, batch}.as_run(exponent()));
    }
  } catch (const Fault& fault) {
    log.notice(fmt::format("M{}: the checkpoint was not saved: {}", exponent(), fault.what()));
  }
  since_save_.restart();
}

void EcmJob::finish(const RunContext& context) {
  try {
    take_gcd(context);
  } catch (const std::runtime_error&) {
    save_work(context.log);
    throw;
  }
  sum_up();
}

void EcmJob::sum_up() {
  const u64 b1 = goal_.next_b1(entry_);
  if (result_.bounds.b1 == 0 || (result_.found.empty() && result_.bounds.b1 != b1)) {
    result_.bounds = {b1, goal_.b2.value_or(100 * b1)};
    for (const CurveRange& range : own_curves(entry_)) {
      if (range.bounds.b1 == b1 && goal_.takes_bounds(range.bounds)) result_.bounds = range.bounds;
    }
  }
  result_.curves = curves_done(result_.bounds.b1);
  is_over_ = true;
}

std::vector<CheckpointFiles> EcmJob::spent_files() const {
  return files_ ? std::vector{*files_} : std::vector<CheckpointFiles>();
}

}  // namespace mersenne
