#include "core/primality/primality_test.h"

#include <fmt/format.h>

#include "core/base/big_integer.h"
#include "core/ledger/entry_records.h"
#include "core/math/factors.h"
#include "core/squaring/modulus.h"

namespace mersenne {

PrimalityTest::PrimalityTest(TestRequest request, CheckpointSettings checkpoints,
                             JobProgressHandler on_progress)
    : request_(std::move(request)),
      result_{{request_.exponent, request_.method}},
      kind_(kind_of(request_.method)) {
  validate(request_);
  if (request_.exponent == 2 || !is_prime_by_gmp(request_.exponent)) {
    result_.status = request_.exponent == 2 ? TestStatus::Prime : TestStatus::CompositeExponent;
    return;
  }
  result_.iterations = stops_early() ? *request_.iteration_limit : kind_.iterations(request_.exponent);
  const u64 on_host = stops_early() ? 0 : kind_.host_iterations + (request_.reports_root ? 1 : 0);
  RunState start{.exponent = request_.exponent,
                 .type = std::string(name_of(request_.method)),
                 .trusted = {0, kind_.start}};
  if (request_.shift != 0) start.parameters = {request_.shift};
  if (request_.assignment != 0) start.parameters = {request_.shift, request_.assignment};
  run_.emplace(RunPlan{.start = std::move(start),
                       .last = result_.iterations - on_host,
                       .registers = kind_.registers,
                       .check_name = kind_.check_name,
                       .make_sequence =
                           [this](Squarer& squarer, RunState& state, u64 last) {
                             return kind_.make_sequence(squarer, state, last, powering_);
                           }},
               std::move(checkpoints), std::move(on_progress));
}

bool PrimalityTest::stops_early() const {
  return request_.iteration_limit && *request_.iteration_limit < kind_.iterations(request_.exponent);
}

bool PrimalityTest::takes_over(RunState& saved, const Log& log) const {
  if (request_.assignment == 0) return true;
  saved.parameters.resize(2);
  const u64 owner = std::exchange(saved.parameters[1], request_.assignment);
  const bool is_finished = saved.trusted.iteration + 1 >= run_->last();  // type 4 ends a squaring early
  if (owner == 0 || owner == request_.assignment || !is_finished) return true;
  log.notice(fmt::format("M{} starts over, as its checkpoint holds the finished test of another assignment",
                         request_.exponent));
  return false;
}

bool PrimalityTest::begin(const RunContext& context) {
  if (!run_) return false;
  run_->resume(context.log, [&](RunState& saved) { return takes_over(saved, context.log); });
  had_finished_ = run_->finished();
  if (request_.shift != 0 && shift_at(run_->state(), 0) == 0) {
    context.log.notice(fmt::format("M{} goes on unshifted, as {}", request_.exponent,
                                   request_.shift % request_.exponent == 0
                                       ? "the shift is a multiple of its exponent"
                                       : "its checkpoint is"));
  }
  return !run_->finished() || goes_back_for_a_second_look(context.log);
}

bool PrimalityTest::run_on(SquaringDevice& device, const RunContext& context) {
  while (run_ && !run_->finished()) {
    if (!run_->run_on(device, context)) return false;
    goes_back_for_a_second_look(context.log);
  }
  return true;
}

mpz_class PrimalityTest::last_residue() const {
  mpz_class residue = run_->state().trusted.residue;
  if (request_.reports_root) MersenneModulus(request_.exponent).multiply(residue, residue);
  return residue;
}

bool PrimalityTest::goes_back_for_a_second_look(const Log& log) {
  if (had_second_look_ || stops_early() || !kind_.looks_odd(request_.exponent, last_residue())) return false;
  had_second_look_ = true;
  run_->go_back();
  log.notice(fmt::format("M{} looks composite, but has the res64 of a prime; going back to {} to make sure",
                         request_.exponent, iteration()));
  return true;
}

void PrimalityTest::finish(const RunContext& context) {
  if (!run_) return;
  const RunState& state = run_->state();
  if (!run_->finished()) {
    throw Fault(fmt::format("the test of M{} ended at iteration {} of {}, and has no verdict",
                            request_.exponent, state.trusted.iteration, run_->last()));
  }
  Conclusion conclusion = stops_early() ? Conclusion{TestStatus::Partial, state.trusted.residue}
                                        : kind_.conclude(request_, last_residue(), context.stop);
  result_.status = conclusion.status;
  result_.res64 = to_uint256(conclusion.residue).low64();
  result_.transform_length = run_->transform_words();
  result_.check_errors = state.check_errors;
  result_.roundoff_errors = state.roundoff_errors;
  result_.shift = shift_at(state, result_.iterations);
  if (request_.reports_root) conclusion.residue = state.trusted.residue;
  result_.details = {std::move(conclusion.residue)};
}

bool PrimalityTest::recall(const LedgerEntry& entry, const Log& /*log*/) {
  const std::optional<Verdict> verdict = request_.known_factors.empty()
                                             ? entry.verdict(request_.method)
                                             : cofactor_verdict(entry, request_.known_factors);
  // One wrong bit could store a prime so, before such residues got a second look.
  if (!verdict || stops_early() || (verdict->status == TestStatus::Composite && verdict->res64 == 0))
    return false;
  result_ = {*verdict};
  return true;
}

void PrimalityTest::record(Ledger& ledger) const {
  if (request_.known_factors.empty()) {
    // A verdict that comes twice settles a dispute, so one run must not give it twice.
    const auto is_ours = [&](const Verdict& held) { return same_outcome(held, result_); };
    if (!had_finished_ || std::ranges::none_of(ledger.look_up(exponent()).verdicts, is_ours))
      ledger.record_verdict(result_);
  } else if (is_whole()) {
    LedgerEntry entry{.exponent = exponent()};
    add_cofactor_verdict(entry, request_.known_factors, result_);
    ledger.absorb({&entry, 1});
  }
}

std::string PrimalityTest::result_text() const {
  if (!result_.res64) return {};
  return fmt::format("{}, {} iterations, {}, res64 {:016X}", name_of(result_.method), result_.iterations,
                     name_of(result_.status), *result_.res64);
}

// Those of a partial test stay, for the run that goes on.
std::vector<CheckpointFiles> PrimalityTest::spent_files(const Log& /*log*/) const {
  return is_whole() ? run_->files() : std::vector<CheckpointFiles>();
}

Verdict test_with_gmp(const TestRequest& request, const RunContext& context) {
  PrimalityTest test(request);
  run_with_gmp(test, context);
  return test.result();
}

}  // namespace mersenne
