#include "apps/options/proofs.h"

#include <fmt/core.h>

#include <chrono>

#include "apps/console.h"
#include "apps/options/ledger.h"
#include "core/base/errors.h"
#include "gpu/squaring/gpu_squaring_device.h"

namespace mersenne {
namespace {

// Seconds of work on any device.
constexpr u64 kIterationsWorthACommit = 100'000;

// A thread runs one test at a time, so each keeps the clock of its own.
void tell_progress_now_and_then(const ProofProgress& progress) {
  using Clock = std::chrono::steady_clock;
  thread_local u64 exponent = 0;
  thread_local Clock::time_point next_line;
  if (std::exchange(exponent, progress.exponent) != progress.exponent) {
    next_line = Clock::now() + std::chrono::seconds(5);
  }
  if (Clock::now() < next_line) return;
  next_line = Clock::now() + std::chrono::minutes(1);
  inform(fmt::format("{}, {} left", progress_text(progress), duration_text(progress.seconds_left())));
}

ProverSettings with_messages(ProverSettings settings) {
  if (!settings.on_progress) settings.on_progress = tell_progress_now_and_then;
  settings.on_resume = [](u64 exponent, u64 iteration) {
    inform(fmt::format("M{} resumes at iteration {}", exponent, grouped(iteration)));
  };
  return settings;
}

}  // namespace

OptionGroup checkpoint_options() {
  return {
      "Checkpoints of primality tests",
      {{"checkpoints", "DIR",
        "Keep them here. Default: beside the ledger, as mersenne-scan.checkpoints; none under --no-db."},
       {"checkpoint-seconds", "N", "Save this often. Default: from 5 to 600, by the size of the exponent."}}};
}

ProverSettings prover_settings_from(const Arguments& arguments) {
  ProverSettings settings;
  if (auto ledger = ledger_path(arguments))
    settings.checkpoint_folder = ledger->replace_extension("checkpoints");
  if (const auto folder = arguments.text("checkpoints")) {
    std::error_code error;
    std::filesystem::create_directories(*folder, error);
    if (error) throw UsageError(fmt::format("--checkpoints: cannot use {}: {}", *folder, error.message()));
    settings.checkpoint_folder = *folder;
  }
  settings.checkpoint_seconds = arguments.number("checkpoint-seconds");
  if (settings.checkpoint_seconds && settings.checkpoint_folder.empty()) {
    throw UsageError("--checkpoint-seconds: under --no-db nothing is saved without --checkpoints DIR");
  }
  return settings;
}

std::string progress_text(const ProofProgress& progress) {
  if (progress.iteration == progress.last_iteration)
    return fmt::format("M{} in its last check", progress.exponent);
  const double microseconds = progress.seconds_per_iteration * 1e6;
  return fmt::format("M{} at iteration {} on {}, {:.1f} {} each", progress.exponent,
                     grouped(progress.iteration), progress.device,
                     microseconds < 1e4 ? microseconds : microseconds / 1e3,
                     microseconds < 1e4 ? "us" : "ms");
}

Proofs::Proofs(ProverSettings settings, Devices& devices, Ledger* ledger)
    : settings_(with_messages(std::move(settings))), devices_(devices), ledger_(ledger), on_cpu_(settings_) {}

Proofs::~Proofs() {
  if (std::uncaught_exceptions() > exceptions_at_start_) return;
  for (const Verdict& verdict : unstored_) on_cpu_.discard_checkpoints(verdict);
}

Prover& Proofs::prover_for(u64 exponent) {
  const bool wants_gpu =
      exponent >= kSmallestGpuExponent || (devices_.names_a_gpu() && !devices_.selection().cpu);
  if (!wants_gpu) return on_cpu_;
  std::call_once(gpus_opened_, [&] {
    ProverSettings settings = settings_;
    settings.gpus_take_small_exponents = true;
    for (const auto& gpu : devices_.selection().gpus) settings.gpus.push_back(gpu::make_squaring_device(gpu));
    on_gpus_ = std::make_unique<Prover>(std::move(settings));
  });
  return *on_gpus_;
}

Verdict Proofs::prove(const ProofRequest& request) {
  const bool uses_ledger = ledger_ != nullptr && request.known_factors.empty();  // it knows no cofactors
  std::optional<Verdict> verdict;
  if (uses_ledger) verdict = ledger_->find_verdict(request.exponent, request.method);
  const bool is_new = !verdict || verdict->iterations > request.iteration_limit.value_or(verdict->iterations);
  if (is_new) verdict = (is_prime(request.exponent) ? prover_for(request.exponent) : on_cpu_).prove(request);
  if (uses_ledger) {
    store(*verdict, is_new);
  } else if (on_cpu_.has_checkpoints(*verdict)) {
    const std::lock_guard lock(mutex_);
    unstored_.push_back(*verdict);
  }
  return *verdict;
}

void Proofs::store(const Verdict& verdict, bool is_new) {
  const bool has_checkpoints = on_cpu_.has_checkpoints(verdict);
  try {
    if (is_new) ledger_->record_verdict(verdict);
    if (has_checkpoints || (is_new && verdict.iterations >= kIterationsWorthACommit)) ledger_->commit();
  } catch (const Fault&) {
    // On a full disk, this line may be all that is left of weeks of work.
    if (verdict.res64) {
      notice(fmt::format("M{}: the result was not stored: {}, {} iterations, {}, res64 {:016X}",
                         verdict.exponent, name_of(verdict.method), verdict.iterations,
                         name_of(verdict.status), *verdict.res64));
    }
    throw;
  }
  if (has_checkpoints) on_cpu_.discard_checkpoints(verdict);
}

std::function<bool(u64 exponent)> Proofs::lucas_lehmer() {
  return [this](u64 exponent) { return prove({exponent}).status == ProofStatus::Prime; };
}

}  // namespace mersenne
