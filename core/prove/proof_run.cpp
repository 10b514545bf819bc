#include "core/prove/proof_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/errors.h"
#include "core/base/notice.h"

namespace mersenne {
namespace {

// A word is wrong once its error passes 0.5, and that shows as 1 - error. Errors thin out so fast that one
// above 0.6 comes, if ever, long after many above 0.4.
constexpr double kRoundoffLimit = 0.4;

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

ProofRun::ProofRun(const ProverSettings& settings, u64 exponent, ProofMethod method, u64 last_iteration)
    : settings_(settings),
      state_{.exponent = exponent, .method = method, .trusted = {0, method == ProofMethod::Prp ? 3 : 4}},
      last_(last_iteration) {
  if (settings.checkpoint_folder.empty()) return;
  files_.emplace(settings.checkpoint_folder, exponent, method);
  std::optional<ProofState> saved = files_->load();
  if (!saved) return;
  if (saved->furthest().iteration > last_) files_.reset();  // a short run must not overwrite a longer one
  if (saved->trusted.iteration > last_) return;
  state_ = std::move(*saved);
  has_checkpoint_ = true;
  if (settings.on_resume) settings.on_resume(exponent, std::min(state_.furthest().iteration, last_));
}

void ProofRun::run_on(SquaringDevice& device) {
  std::unique_ptr<Squarer> squarer = device.make_squarer(state_.exponent, 0);
  u64 trouble_spot = 0;
  unsigned errors_in_a_row = 0;
  while (squarer) {
    transform_length_ = squarer->transform_length();
    const Outcome outcome = run_sequence(*squarer, device.name());
    if (outcome == Outcome::Finished) {
      if (has_checkpoint_ || since_save_.seconds() >= kShortestSaveSeconds) save();
      return;
    }
    if (outcome == Outcome::Stopped) throw Interrupted();

    if (state_.trusted.iteration >= trouble_spot) errors_in_a_row = 0;
    trouble_spot = std::max(iteration_, state_.trusted.iteration + 1);
    roll_back(outcome, device.name());
    if (++errors_in_a_row == kErrorsBeforeGivingUp) {
      throw Fault(fmt::format("the test of M{} failed {} times in a row on {}", state_.exponent,
                              errors_in_a_row, device.name()));
    }
    if (errors_in_a_row >= kErrorsBeforeLengthening && transform_length_ != 0) {
      squarer.reset();  // both might not fit
      squarer = device.make_squarer(state_.exponent, transform_length_);
      if (!squarer) return;
      notice(fmt::format("M{}: moving up to a transform of {} words", state_.exponent,
                         squarer->transform_length()));
    }
  }
}

ProofRun::Outcome ProofRun::run_sequence(Squarer& squarer, const std::string& device) {
  if (finished()) return Outcome::Finished;
  const auto sequence = state_.method == ProofMethod::Prp ? make_gerbicz_sequence(squarer, state_, last_)
                                                          : make_jacobi_sequence(squarer, state_, last_);
  Pace pace(state_.exponent);
  while (!finished()) {
    if (settings_.stop_requested()) {
      sequence->capture();
      if (state_.furthest().iteration > 0) save();
      return Outcome::Stopped;
    }
    if (save_is_due()) {
      sequence->capture();
      save();
    }

    const Stopwatch stopwatch;
    const u64 before = sequence->iteration();
    const bool passed = sequence->advance(pace.budget());
    iteration_ = sequence->iteration();
    if (squarer.take_roundoff() > kRoundoffLimit) return Outcome::Roundoff;
    if (!passed) return Outcome::FailedCheck;
    if (iteration_ > before) pace.record(iteration_ - before, std::max(stopwatch.seconds(), 1e-9));
    // The last Jacobi symbol can take a minute, with no squarings beside it.
    const bool awaits_jacobi = iteration_ == last_ && state_.method == ProofMethod::LucasLehmer;
    if (settings_.on_progress && (iteration_ > before || awaits_jacobi)) {
      settings_.on_progress({state_.exponent, iteration_, last_, pace.seconds_per_iteration(), device});
    }
  }
  return Outcome::Finished;
}

void ProofRun::roll_back(Outcome error, const std::string& device) {
  ++(error == Outcome::Roundoff ? state_.roundoff_errors : state_.check_errors);
  state_.forget_latest();
  const char* cause = error == Outcome::Roundoff          ? "too much round-off"
                      : state_.method == ProofMethod::Prp ? "the Gerbicz check failed"
                                                          : "the Jacobi check failed";
  notice(fmt::format("M{}: {} on {} by iteration {}; going back to {}", state_.exponent, cause, device,
                     iteration_, state_.trusted.iteration));
}

bool ProofRun::save_is_due() const {
  // By default, about 200 KB a second: gentle on a disk that runs for months.
  const double by_size =
      std::clamp(static_cast<double>(state_.exponent) / 500'000, kShortestSaveSeconds, 600.0);
  return files_ && since_save_.seconds() >= settings_.checkpoint_seconds.value_or(by_size);
}

// A full disk does not end the test, which needs no disk to finish.
void ProofRun::save() {
  if (!files_) return;
  try {
    files_->save(state_);
    has_checkpoint_ = true;
    saving_fails_ = false;
  } catch (const Fault& fault) {
    if (!std::exchange(saving_fails_, true) || settings_.stop_requested()) {
      notice(fmt::format("M{}: the checkpoint was not saved: {}", state_.exponent, fault.what()));
    }
  }
  since_save_.restart();
}

}  // namespace mersenne
