#include "core/prove/prover.h"

#include <fmt/core.h>

#include "core/base/errors.h"
#include "core/base/notice.h"
#include "core/math/factors.h"
#include "core/prove/conclusion.h"
#include "core/prove/gpu_roster.h"
#include "core/prove/proof_run.h"
#include "core/squaring/gmp_squarer.h"
#include "core/system/stop.h"

namespace mersenne {
namespace {

void validate_known_factors(const ProofRequest& request) {
  const u64 exponent = request.exponent;
  if (request.method != ProofMethod::Prp) throw UsageError("only a PRP test takes known factors");
  const auto divides = [&](const mpz_class& divisor) {
    if (divisor <= 1) return false;
    mpz_class power = 2;
    mpz_powm_ui(power.get_mpz_t(), power.get_mpz_t(), exponent, divisor.get_mpz_t());
    return power == 1;
  };
  for (const mpz_class& factor : request.known_factors) {
    if (!divides(factor)) throw UsageError(fmt::format("{} is no factor of M{}", factor.get_str(), exponent));
  }
  const mpz_class product = product_of_known_factors(request);
  if (!divides(product)) throw UsageError(fmt::format("a known factor of M{} is given twice", exponent));
  if (mpz_sizeinbase(product.get_mpz_t(), 2) >= exponent) {
    throw UsageError(fmt::format("the known factors make up all of M{}, and leave no cofactor", exponent));
  }
}

}  // namespace

void validate(const ProofRequest& request) {
  if (request.exponent < 2) throw UsageError(fmt::format("the exponent {} is below 2", request.exponent));
  if (request.exponent >= kProvableExponentLimit && is_prime_by_gmp(request.exponent)) {
    throw UsageError(
        fmt::format("the exponent {} is too large to test: the limit is 2^32", request.exponent));
  }
  if (!request.known_factors.empty()) validate_known_factors(request);
}

struct Prover::State {
  explicit State(ProverSettings given) : settings(std::move(given)), gpus(settings.gpus) {
    if (!settings.stop_requested) settings.stop_requested = stop_requested;
  }

  void run_on_gpus(ProofRun& run) {
    GpuRoster::DeviceSet tried;
    while (!run.finished()) {
      const GpuRoster::Lease gpu = gpus.lease(tried);
      if (!gpu) return;
      if (settings.stop_requested()) throw Interrupted();
      tried.insert(gpu.get());
      try {
        run.run_on(*gpu);
      } catch (const Fault& fault) {
        notice(fmt::format("{} gets no more primality tests: {}", gpu->name(), fault.what()));
        gpus.retire(gpu);
      }
    }
  }

  ProverSettings settings;
  GpuRoster gpus;
  GmpSquaringDevice cpu;
};

Prover::Prover(ProverSettings settings) : state_(std::make_unique<State>(std::move(settings))) {}

Prover::~Prover() = default;

Verdict Prover::prove(const ProofRequest& request) {
  validate(request);
  Verdict verdict{.exponent = request.exponent, .method = request.method};
  if (request.exponent == 2 || !is_prime_by_gmp(request.exponent)) {
    verdict.status = request.exponent == 2 ? ProofStatus::Prime : ProofStatus::CompositeExponent;
    return verdict;
  }

  ProofRun run(state_->settings, request.exponent, request.method, last_checked_iteration(request));
  if (state_->settings.gpus_take_small_exponents || request.exponent >= kSmallestGpuExponent) {
    state_->run_on_gpus(run);
  }
  if (!run.finished()) run.run_on(state_->cpu);

  conclude(request, run.state().trusted.residue, state_->settings.stop_requested, verdict);
  verdict.transform_length = run.transform_length();
  verdict.check_errors = run.state().check_errors;
  verdict.roundoff_errors = run.state().roundoff_errors;
  return verdict;
}

void Prover::discard_checkpoints(const Verdict& verdict) const {
  if (verdict.status == ProofStatus::Partial || !has_checkpoints(verdict)) return;
  CheckpointFiles(state_->settings.checkpoint_folder, verdict.exponent, verdict.method).discard();
}

bool Prover::has_checkpoints(const Verdict& verdict) const {
  const std::filesystem::path& folder = state_->settings.checkpoint_folder;
  return !folder.empty() && CheckpointFiles(folder, verdict.exponent, verdict.method).exist();
}

}  // namespace mersenne
