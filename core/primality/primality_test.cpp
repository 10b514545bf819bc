#include "core/primality/primality_test.h"

#include <fmt/format.h>

#include "core/base/background.h"
#include "core/base/big_integer.h"
#include "core/ledger/claims.h"
#include "core/ledger/entry_records.h"
#include "core/math/factors.h"
#include "core/squaring/modulus.h"

namespace mersenne {

PrimalityTest::PrimalityTest(TestRequest request, CheckpointSettings checkpoints,
                             JobProgressHandler on_progress)
    : PrimalityTest(std::move(request), std::move(checkpoints), std::move(on_progress), 0) {}

PrimalityTest::PrimalityTest(TestRequest request, CheckpointSettings checkpoints,
                             JobProgressHandler on_progress, u64 proof_folder)
    : request_(std::move(request)),
      identity_{request_.shift, request_.assignment, request_.double_check, !request_.known_factors.empty(),
                proof_folder},
      result_{{request_.exponent, request_.method}},
      kind_(kind_of(request_.method)) {
  validate(request_);
  if (request_.exponent == 2 || !is_prime_by_gmp(request_.exponent)) {
    result_.status = request_.exponent == 2 ? TestStatus::Prime : TestStatus::CompositeExponent;
    return;
  }
  result_.iterations = stops_early() ? *request_.iteration_limit : kind_.iterations(request_.exponent);
  const u64 on_host = stops_early() ? 0 : kind_.host_iterations + (request_.reports_root ? 1 : 0);
  const auto make_sequence = [this](Squarer& squarer, RunState& state, u64 last) {
    return kind_.make_sequence(squarer, state, last, powering_);
  };
  run_.emplace(RunPlan{.start = {.exponent = request_.exponent,
                                 .type = std::string(name_of(request_.method)),
                                 .parameters = identity_.parameters(),
                                 .trusted = {0, kind_.start},
                                 .length = request_.exponent},
                       .last = result_.iterations - on_host,
                       .registers = kind_.registers,
                       .check_name = kind_.check_name,
                       .make_sequence = make_sequence,
                       .is_checked_exactly = kind_.is_checked_exactly,
                       .use_of = std::bind_front(&PrimalityTest::adopt, this)},
               std::move(checkpoints), std::move(on_progress));
}

bool PrimalityTest::stops_early() const {
  return request_.iteration_limit && *request_.iteration_limit < kind_.iterations(request_.exponent);
}

SavedUse PrimalityTest::adopt(RunState& saved) const {
  const SavedUse use = identity_.use_of(saved);
  TestIdentity adopted = identity_;
  adopted.shift = TestIdentity::of(saved).shift;
  saved.parameters = adopted.parameters();
  return use == SavedUse::Copy && !may_skip_to(saved.furthest().iteration) ? SavedUse::None : use;
}

bool PrimalityTest::begin(const RunContext& context) {
  if (!run_) return false;
  run_->resume(context.log);
  had_finished_ = run_->finished();
  if (request_.method == TestMethod::LucasLehmer) {
    const auto passes = [&](const mpz_class& residue) {
      return call_unless_stopped(std::bind_front(passes_jacobi, exponent(), residue), context.stop);
    };
    run_->check_latest("Jacobi", passes, context.log);
  }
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
  result_.exact_errors = state.exact_errors;
  result_.shift = shift_at(state, result_.iterations);
  if (request_.reports_root) conclusion.residue = state.trusted.residue;
  result_.details = {std::move(conclusion.residue)};
}

bool PrimalityTest::recall(const LedgerEntry& entry, const Log& /*log*/) {
  const std::optional<Verdict> verdict = request_.known_factors.empty()
                                             ? entry.verdict(request_.method)
                                             : cofactor_verdict(entry, request_.known_factors);
  if (!verdict || stops_early()) return false;
  result_ = {*verdict};
  return true;
}

void PrimalityTest::compare_with_earlier_tests(const LedgerEntry& entry, const Log& log) const {
  const auto compare = [&](TestMethod method, std::optional<u64> res64, std::string_view whose) {
    if (method != result_.method || !res64 || !result_.res64) return;
    if (res64 == result_.res64)
      return log.inform(fmt::format("M{}: the res64 {:016X} matches that of {}", exponent(), *res64, whose));
    log.notice(fmt::format("M{}: the res64 {:016X} does not match {:016X}, that of {}", exponent(),
                           *result_.res64, *res64, whose));
  };
  const Claims claims = claims_of(entry);
  for (const ClaimedResidue& claim : claims.residues) compare(claim.method, claim.res64, "an imported test");
  for (const Verdict& held : entry.verdicts) compare(held.method, held.res64, "our earlier test");
}

void PrimalityTest::record(Ledger& ledger, const Log& log) const {
  if (result_.status == TestStatus::Partial) return;
  if (request_.known_factors.empty()) {
    const LedgerEntry entry = ledger.look_up(exponent());
    // A verdict that comes twice settles a dispute, so one run must not give it twice.
    const auto is_ours = [&](const Verdict& held) { return same_outcome(held, result_); };
    if (had_finished_ && std::ranges::any_of(entry.verdicts, is_ours)) return;
    compare_with_earlier_tests(entry, log);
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
std::vector<CheckpointFiles> PrimalityTest::spent_files() const {
  return is_whole() ? run_->files() : std::vector<CheckpointFiles>();
}

Verdict test_with_gmp(const TestRequest& request, const RunContext& context) {
  PrimalityTest test(request);
  run_with_gmp(test, context);
  return test.result();
}

}  // namespace mersenne
