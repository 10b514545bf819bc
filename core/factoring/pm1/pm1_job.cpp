#include "core/factoring/pm1/pm1_job.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/background.h"
#include "core/base/big_integer.h"
#include "core/base/counts.h"
#include "core/jobs/power_job.h"
#include "core/ledger/entry_records.h"
#include "core/squaring/modulus.h"

namespace mersenne {
namespace {

// 2p times the largest power up to B1 of each prime; 1 for no B1.
mpz_class stage_1_exponent(u64 exponent, u64 b1) {
  mpz_class product = to_mpz(b1 == 0 ? 1 : 2 * exponent);
  for (u32 degree = 1; b1 >> degree != 0; ++degree) {
    mpz_class factor;
    mpz_root(factor.get_mpz_t(), to_mpz(b1).get_mpz_t(), degree);
    mpz_primorial_ui(factor.get_mpz_t(), static_cast<u32>(to_uint256(factor).low64()));
    product *= factor;
  }
  return product;
}

}  // namespace

Pm1Job::Pm1Job(const Pm1Request& request, CheckpointSettings checkpoints, JobProgressHandler on_progress)
    : request_(request), checkpoints_(std::move(checkpoints)), on_progress_(std::move(on_progress)) {}

// Those that the ledger holds are finished.
void Pm1Job::keep_begun_bounds(const LedgerEntry& entry) {
  if (!request_.is_chosen) return;
  const std::vector<Pm1Record> finished = pm1_records(entry);
  for (const Pm1Bounds& begun : files_.chosen_bounds()) {
    if (std::ranges::count(finished, begun, &Pm1Record::bounds) > 0) continue;
    request_.bounds = begun;
    return;
  }
}

std::vector<u64> Pm1Job::with_identity(std::vector<u64> parameters) const {
  parameters.insert(parameters.end(), {request_.bounds.b1, request_.bounds.b2, u64{request_.is_chosen}});
  return parameters;
}

bool Pm1Job::begin(const RunContext& context) {
  if (!has_asked_the_ledger_) keep_begun_bounds({});
  result_.bounds = request_.bounds;
  if (request_.exponent == 2) return false;  // 3 is the modulus itself
  std::optional<RunState> done = files_.best_result_for(request_.bounds, context.log);
  // A power of x costs nearly twice as much for each bit as one of 3.
  if (done && 2 * done->parameters.front() >= request_.bounds.b1) {
    b1_done_ = done->parameters.front();
    x_ = std::move(done->trusted.residue);
    context.log.inform(fmt::format("M{} resumes P-1 from B1 = {}", request_.exponent, grouped(b1_done_)));
    has_saved_result_ = Pm1Files::owner_of(*done) == request_.bounds;
    if (!has_saved_result_) save_stage_1_result(context.log);  // the other job may remove its own
  }
  return plan_next_run(context);
}

bool Pm1Job::plan_next_run(const RunContext& context) {
  while (!run_ || run_->finished()) {
    if (run_ && run_->state().type == kStage2Run) return false;
    if (run_) keep_stage_1(context.log);
    if (b1_done_ < request_.bounds.b1) {
      plan_stage_1(context);
    } else if (request_.bounds.b2 > request_.bounds.b1) {
      start_run(stage_2_plan(request_.exponent, b1_done_, request_.bounds.b2, x_, room_), context.log);
      if (run_->finished() && request_.may_go_on) run_->save(context);
    } else {
      return false;
    }
  }
  return true;
}

void Pm1Job::plan_stage_1(const RunContext& context) {
  const std::pair<u64, u64> b1s =
      files_.stage_1_to_finish(request_.bounds, b1_done_).value_or(std::pair(b1_done_, request_.bounds.b1));
  const auto quotient = [exponent = request_.exponent, b1s] {
    return mpz_class(stage_1_exponent(exponent, b1s.second) / stage_1_exponent(exponent, b1s.first));
  };
  powering_ = {call_unless_stopped(quotient, context.stop), b1s.first == 0 ? mpz_class(3) : x_};
  start_run(gerbicz_plan({.exponent = request_.exponent,
                          .type = kStage1Run,
                          .parameters = {b1s.first, b1s.second},
                          .trusted = {0, 1}},
                         mpz_sizeinbase(powering_.bits.get_mpz_t(), 2), "stage 1", powering_),
            context.log);
}

// Any run that begins with the same parameters computes the same numbers, whoever's it is.
void Pm1Job::start_run(RunPlan plan, const Log& log) {
  const std::vector<u64> start = plan.start.parameters;
  plan.start.parameters = with_identity(start);
  plan.use_of = [this, start, last = plan.last](RunState& saved) {
    if (saved.parameters.size() < start.size() ||
        !std::equal(start.begin(), start.end(), saved.parameters.begin()))
      return SavedUse::None;
    const bool is_own = Pm1Files::owner_of(saved).value_or(request_.bounds) == request_.bounds;
    saved.parameters = with_identity(start);
    if (saved.trusted.iteration <= last) return is_own ? SavedUse::Own : SavedUse::Copy;
    saved.trusted.iteration = last;  // a stage 2 that went further covers all our primes
    return SavedUse::Copy;
  };
  run_.emplace(std::move(plan), checkpoints_, on_progress_);
  run_->resume(log);
}

void Pm1Job::keep_stage_1(const Log& log) {
  b1_done_ = run_->state().parameters[1];
  x_ = run_->state().trusted.residue;
  const std::vector<CheckpointFiles> under_way = run_->files();
  run_.reset();
  if ((request_.may_go_on || has_saved_result_ || !under_way.empty()) && save_stage_1_result(log)) {
    for (const CheckpointFiles& files : under_way) files.discard(log);
  }
}

bool Pm1Job::save_stage_1_result(const Log& log) {
  if (checkpoints_.folder.empty()) return false;
  try {
    files_.save_result({.exponent = request_.exponent,
                        .type = kStage1Result,
                        .parameters = with_identity({b1_done_}),
                        .trusted = {0, x_}});
    return has_saved_result_ = true;
  } catch (const Fault& fault) {
    log.notice(fmt::format("M{}: the end of stage 1 was not saved: {}", request_.exponent, fault.what()));
    return false;
  }
}

bool Pm1Job::run_on(SquaringDevice& device, const RunContext& context) {
  room_ = stage_2_room(device, exponent(), request_.memory_bytes);
  while (plan_next_run(context)) {
    if (!run_->run_on(device, context)) return false;
    result_.transform_length = run_->transform_words();
    if (run_->state().type == kStage2Run && request_.may_go_on) run_->save(context);
  }
  return true;
}

void Pm1Job::finish(const RunContext& context) {
  if (request_.exponent == 2) return;
  const mpz_class divisor = call_unless_stopped(
      [exponent = request_.exponent, product = run_ ? run_->state().trusted.residue : mpz_class(x_ - 1)] {
        return mpz_class(gcd(product, MersenneModulus(exponent).value()));
      },
      context.stop);
  result_.found = split_divisor(request_.exponent, divisor,
                                {b1_done_, std::max(b1_done_ + 1, request_.bounds.b2)}, context.stop);
}

bool Pm1Job::recall(const LedgerEntry& entry, const Log& /*log*/) {
  has_asked_the_ledger_ = true;
  keep_begun_bounds(entry);
  for (Pm1Record& record : pm1_records(entry)) {
    if (record.bounds != request_.bounds) continue;
    result_ = {.found = std::move(record.found), .bounds = record.bounds};
    return true;
  }
  return false;
}

void Pm1Job::record(Ledger& ledger, const Log& /*log*/) const {
  LedgerEntry entry{.exponent = exponent()};
  add_pm1_record(entry, {request_.bounds, result_.found});
  ledger.absorb({&entry, 1});
}

std::vector<CheckpointFiles> Pm1Job::spent_files() const {
  if (request_.may_go_on && !has_saved_result_) return {};
  return files_.spent_by(request_.bounds, request_.may_go_on);
}

}  // namespace mersenne
