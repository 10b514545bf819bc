#include "core/prove/primality_test.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/big_integer.h"
#include "core/base/counts.h"
#include "core/math/factors.h"

namespace mersenne {
namespace {

// Errors in a row at one place. A glitch does not come back; round-off does, and a longer transform cures it.
constexpr unsigned kErrorsBeforeLengthening = 2;
constexpr unsigned kErrorsBeforeGivingUp = 5;

constexpr double kSliceSeconds = 0.1;
constexpr double kShortestSaveSeconds = 5;

// Sizes slices from the speed so far.
class Pace {
 public:
  explicit Pace(u64 exponent) : budget_(1 + 1'000'000 / exponent) {}

  u64 budget() const { return budget_; }
  double seconds_per_iteration() const { return iterations_ > 0 ? seconds_ / iterations_ : 0; }

  void record(u64 iterations, double seconds) {
    constexpr double kMemory = 0.99;
    iterations_ = kMemory * iterations_ + static_cast<double>(iterations);
    seconds_ = kMemory * seconds_ + seconds;
    budget_ = static_cast<u64>(std::clamp(kSliceSeconds * iterations / seconds, 1.0, 4.0 * iterations));
  }

 private:
  u64 budget_;
  double iterations_ = 0;
  double seconds_ = 0;
};

}  // namespace

std::optional<Verdict> verdict_without_test(const ProofRequest& request) {
  if (request.exponent != 2 && is_prime_by_gmp(request.exponent)) return std::nullopt;
  return Verdict{request.exponent, request.method,
                 request.exponent == 2 ? ProofStatus::Prime : ProofStatus::CompositeExponent};
}

PrimalityTest::PrimalityTest(ProofRequest request, CheckpointSettings checkpoints,
                             ProofProgressHandler on_progress)
    : request_(std::move(request)),
      kind_(kind_of(request_.method)),
      checkpoints_(std::move(checkpoints)),
      on_progress_(std::move(on_progress)),
      verdict_{request_.exponent, request_.method},
      state_{.exponent = request_.exponent, .method = request_.method, .trusted = {0, kind_.start}},
      before_last_(state_.trusted) {
  validate(request_);
  if (const std::optional<Verdict> verdict = verdict_without_test(request_)) {
    verdict_ = *verdict;
    needs_test_ = false;
    return;
  }
  verdict_.iterations = stops_early() ? *request_.iteration_limit : kind_.iterations(request_.exponent);
  last_ = verdict_.iterations - (stops_early() ? 0 : kind_.host_iterations);
}

bool PrimalityTest::stops_early() const {
  return request_.iteration_limit && *request_.iteration_limit < kind_.iterations(request_.exponent);
}

bool PrimalityTest::begin(const RunContext& context) {
  since_save_.restart();
  if (!needs_test_ || checkpoints_.folder.empty()) return !finished();
  files_.emplace(checkpoints_.folder, request_.exponent, request_.method);
  std::optional<ProofState> saved = files_->load(context.log);
  if (saved && saved->furthest().iteration > last_)
    files_.reset();  // a short run must not overwrite a longer one
  if (saved && saved->trusted.iteration <= last_) {
    state_ = std::move(*saved);
    has_checkpoint_ = true;
    context.log.inform(fmt::format("M{} resumes at iteration {}", request_.exponent,
                                   grouped(std::min(state_.furthest().iteration, last_))));
    if (finished()) goes_back_for_a_second_look(context.log);
  }
  return !finished();
}

bool PrimalityTest::run_on(SquaringDevice& device, const RunContext& context) {
  SquarerRequest wanted{.exponent = request_.exponent, .registers = kind_.registers};
  std::unique_ptr<Squarer> squarer;
  u64 trouble_spot = 0;
  unsigned errors_in_a_row = 0;
  while (const std::optional<Attempt> result = attempt(device, wanted, squarer, context)) {
    if (result->outcome == Outcome::Finished) {
      if (goes_back_for_a_second_look(context.log)) continue;
      if (has_checkpoint_ || since_save_.seconds() >= kShortestSaveSeconds) save(context);
      return true;
    }

    if (state_.trusted.iteration >= trouble_spot) errors_in_a_row = 0;
    trouble_spot = std::max(iteration_, state_.trusted.iteration + 1);
    roll_back(*result, device.name(), context.log);
    if (++errors_in_a_row == kErrorsBeforeGivingUp) {
      throw WrongResult(fmt::format("the test of M{} failed {} times in a row on {}", state_.exponent,
                                    errors_in_a_row, device.name()));
    }
    if (result->outcome == Outcome::BrokenSeal) {
      squarer.reset();  // its tables may be at fault
    } else if (errors_in_a_row >= kErrorsBeforeLengthening && !squarer->transform().exact) {
      wanted.longer_than = squarer->transform().words;
      squarer.reset();  // both might not fit
    }
  }
  return false;
}

std::optional<PrimalityTest::Attempt> PrimalityTest::attempt(SquaringDevice& device,
                                                             const SquarerRequest& wanted,
                                                             std::unique_ptr<Squarer>& squarer,
                                                             const RunContext& context) {
  try {
    if (!squarer) {
      squarer = device.make_squarer(wanted);
      if (!squarer) return std::nullopt;
      const u32 words = squarer->transform().words;
      if (std::exchange(verdict_.transform_length, words) == wanted.longer_than && wanted.longer_than != 0) {
        context.log.notice(fmt::format("M{}: moving up to a transform of {} words", state_.exponent, words));
      }
    }
    const Outcome outcome = run_sequence(*squarer, device.name(), context);
    return Attempt{outcome, outcome == Outcome::Roundoff
                                ? "too much round-off"
                                : fmt::format("the {} check failed", kind_.check_name)};
  } catch (const WrongResult& error) {
    return Attempt{Outcome::BrokenSeal, fmt::format("a wrong result ({})", error.what())};
  } catch (const Interrupted&) {
    // Also where the device has hung, and the latest point is the one that was last read from it.
    if (state_.furthest().iteration > 0) save(context);
    throw;
  }
}

bool PrimalityTest::goes_back_for_a_second_look(const Log& log) {
  if (had_second_look_ || stops_early() || !kind_.looks_odd(request_.exponent, state_.trusted.residue))
    return false;
  log.notice(fmt::format("M{} looks composite, but has the res64 of a prime; going back to {} to make sure",
                         request_.exponent, before_last_.iteration));
  had_second_look_ = true;
  state_.forget_latest();
  state_.trusted = before_last_;
  return true;
}

void PrimalityTest::finish(const RunContext& context) {
  if (!needs_test_) return;
  if (!finished()) {
    throw Fault(fmt::format("the test of M{} ended at iteration {} of {}, and has no verdict",
                            request_.exponent, state_.trusted.iteration, last_));
  }
  const Conclusion conclusion = stops_early()
                                    ? Conclusion{ProofStatus::Partial, state_.trusted.residue}
                                    : kind_.conclude(request_, state_.trusted.residue, context.stop);
  verdict_.status = conclusion.status;
  verdict_.res64 = to_uint256(conclusion.residue).low64();
  verdict_.check_errors = state_.check_errors;
  verdict_.roundoff_errors = state_.roundoff_errors;
}

PrimalityTest::Outcome PrimalityTest::run_sequence(Squarer& squarer, const std::string& device,
                                                   const RunContext& context) {
  if (finished()) return Outcome::Finished;
  const auto sequence = kind_.make_sequence(squarer, state_, last_);
  Pace pace(state_.exponent);
  while (!finished()) {
    if (context.stop.stop_requested()) {
      sequence->capture();
      throw Interrupted();
    }
    if (save_is_due()) {
      sequence->capture();
      save(context);
    }

    if (before_last_.iteration != state_.trusted.iteration) before_last_ = state_.trusted;
    const Stopwatch stopwatch;
    const u64 before = sequence->iteration();
    const bool passed = sequence->advance(pace.budget());
    iteration_ = sequence->iteration();
    if (squarer.take_roundoff() > kRoundoffLimit) return Outcome::Roundoff;
    if (!passed) return Outcome::FailedCheck;
    if (iteration_ > before) pace.record(iteration_ - before, std::max(stopwatch.seconds(), 1e-9));
    if (on_progress_ && (iteration_ > before || sequence->awaits_last_check())) {
      on_progress_({state_.exponent, iteration_, last_, pace.seconds_per_iteration(), device});
    }
  }
  return Outcome::Finished;
}

void PrimalityTest::roll_back(const Attempt& error, const std::string& device, const Log& log) {
  ++(error.outcome == Outcome::Roundoff ? state_.roundoff_errors : state_.check_errors);
  state_.forget_latest();
  log.notice(fmt::format("M{}: {} on {} by iteration {}; going back to {}", state_.exponent, error.cause,
                         device, iteration_, state_.trusted.iteration));
}

bool PrimalityTest::save_is_due() const {
  // By default, about 200 KB a second: gentle on a disk that runs for months.
  const double by_size =
      std::clamp(static_cast<double>(state_.exponent) / 500'000, kShortestSaveSeconds, 600.0);
  return files_ && since_save_.seconds() >= checkpoints_.seconds.value_or(by_size);
}

// A full disk does not end the test, which needs no disk to finish.
void PrimalityTest::save(const RunContext& context) {
  if (!files_) return;
  try {
    files_->save(state_);
    has_checkpoint_ = true;
    saving_fails_ = false;
  } catch (const Fault& fault) {
    if (!std::exchange(saving_fails_, true) || context.stop.stop_requested()) {
      context.log.notice(fmt::format("M{}: the checkpoint was not saved: {}", state_.exponent, fault.what()));
    }
  }
  since_save_.restart();
}

Verdict test_with_gmp(const ProofRequest& request, const RunContext& context) {
  PrimalityTest test(request);
  run_with_gmp(test, context);
  return test.verdict();
}

}  // namespace mersenne
