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

constexpr const char* kStage1Run = "stage1";
constexpr const char* kStage1Result = "pm1";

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

bool Pm1Job::begin(const RunContext& context) {
  if (request_.exponent == 2) return false;  // 3 is the modulus itself
  std::optional<RunState> done =
      checkpoints_.folder.empty() ? std::nullopt : files_of(kStage1Result).load(context.log);
  if (done && done->parameters.size() == 1) {
    b1_done_ = done->parameters.front();
    x_ = std::move(done->trusted.residue);
    context.log.inform(fmt::format("M{} resumes P-1 from B1 = {}", request_.exponent, grouped(b1_done_)));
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
      run_.emplace(stage_2_plan(request_.exponent, b1_done_, request_.bounds.b2, x_, room_), checkpoints_,
                   on_progress_);
      run_->resume(context.log);
    } else {
      return false;
    }
  }
  return true;
}

void Pm1Job::plan_stage_1(const RunContext& context) {
  const Log& log = context.log;
  u64 to = request_.bounds.b1;
  // A power of x costs nearly twice as much for each bit as one of 3.
  u64 from = 2 * b1_done_ >= to ? b1_done_ : 0;
  // What was begun is finished first: bits come from the top, so a part of one exponent is no use to another.
  const std::optional<RunState> begun =
      checkpoints_.folder.empty() ? std::nullopt : files_of(kStage1Run).load(log);
  if (begun && begun->parameters.size() == 2) {
    const u64 begun_from = begun->parameters[0], begun_to = begun->parameters[1];
    if (begun_to > 2 * to) {
      log.notice(
          fmt::format("M{}: this P-1 saves no checkpoints, as {} holds a run to B1 = {}; give it other "
                      "--checkpoints, or delete M{}.stage1* there",
                      request_.exponent, checkpoints_.folder.string(), grouped(begun_to), request_.exponent));
      checkpoints_.folder.clear();
    } else if ((begun_from == 0 || begun_from == b1_done_) && b1_done_ < begun_to && 2 * begun_to >= to) {
      from = begun_from;
      to = begun_to;
    }
  }
  const auto quotient = [exponent = request_.exponent, from, to] {
    return mpz_class(stage_1_exponent(exponent, to) / stage_1_exponent(exponent, from));
  };
  powering_ = {call_unless_stopped(quotient, context.stop), from == 0 ? mpz_class(3) : x_};
  run_.emplace(
      gerbicz_plan(
          {.exponent = request_.exponent, .type = kStage1Run, .parameters = {from, to}, .trusted = {0, 1}},
          mpz_sizeinbase(powering_.bits.get_mpz_t(), 2), "stage 1", powering_),
      checkpoints_, on_progress_);
  run_->resume(log);
}

void Pm1Job::keep_stage_1(const Log& log) {
  b1_done_ = run_->state().parameters[1];
  x_ = run_->state().trusted.residue;
  run_.reset();
  if (checkpoints_.folder.empty() || !(request_.may_go_on || files_of(kStage1Run).exist())) return;
  try {
    files_of(kStage1Result)
        .save({.exponent = request_.exponent,
               .type = kStage1Result,
               .parameters = {b1_done_},
               .trusted = {0, x_}});
    files_of(kStage1Run).discard(log);
  } catch (const Fault& fault) {
    log.notice(fmt::format("M{}: the end of stage 1 was not saved: {}", request_.exponent, fault.what()));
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
  for (Pm1Record& record : pm1_records(entry)) {
    if (record.bounds != request_.bounds) continue;
    result_ = {std::move(record.found)};
    return true;
  }
  return false;
}

void Pm1Job::record(Ledger& ledger) const {
  LedgerEntry entry{.exponent = exponent()};
  add_pm1_record(entry, {request_.bounds, result_.found});
  ledger.absorb({&entry, 1});
}

// None if they hold the work of a longer run.
std::vector<CheckpointFiles> Pm1Job::spent_files(const Log& log) const {
  std::vector<CheckpointFiles> spent;
  for (const std::string_view type : {kStage1Run, kStage1Result, kStage2Run}) {
    if (request_.may_go_on || checkpoints_.folder.empty() || !files_of(type).exist()) continue;
    const std::optional<RunState> saved = spent.emplace_back(files_of(type)).load(log);
    if (!saved || saved->parameters.empty()) continue;
    if (saved->parameters.back() > request_.bounds.b1) return {};
    if (type == kStage2Run && saved->trusted.iteration > request_.bounds.b2) return {};
  }
  return spent;
}

}  // namespace mersenne
