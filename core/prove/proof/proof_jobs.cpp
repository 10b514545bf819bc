#include "core/prove/proof/proof_jobs.h"

#include <fmt/format.h>

#include "core/base/big_integer.h"
#include "core/prove/prp.h"

namespace mersenne {
namespace {

std::filesystem::path proof_path(const std::filesystem::path& folder, u64 exponent, size_t power) {
  return folder / fmt::format("{}-{}.proof", exponent, power);
}

}  // namespace

bool has_proof(const std::filesystem::path& folder, u64 exponent) {
  std::error_code ignored;
  for (unsigned power = 1; power <= kLargestProofPower; ++power) {
    if (std::filesystem::exists(proof_path(folder, exponent, power), ignored)) return true;
  }
  return false;
}

ProvedTest::ProvedTest(ProofRequest request, const ProofSettings& settings, CheckpointSettings checkpoints,
                       ProofProgressHandler on_progress, const Log& log)
    : folder_(settings.folder),
      on_progress_(on_progress),
      proof_{request.exponent, request.known_factors},
      residues_(folder_, request.exponent,
                settings.power ? *settings.power : default_proof_power(request.exponent, folder_), log),
      test_(std::move(request), std::move(checkpoints), std::move(on_progress), &residues_) {}

bool ProvedTest::begin(const RunContext& context) {
  const bool needs_squarings = test_.begin(context);
  residues_.require_up_to(test_.iteration());
  return needs_squarings || (test_.is_whole() && residues_.power() > 0);
}

bool ProvedTest::run_on(SquaringDevice& device, const RunContext& context) {
  if (!test_.run_on(device, context)) return false;
  if (!test_.is_whole()) return true;
  proof_.last = test_.last_residue();
  for (int tries = 0; tries < 2 && residues_.power() > 0; ++tries) {
    if (!make_middles(proof_, residues_, device, context)) return false;
    const std::optional<bool> holds =
        proof_.middles.empty() ? false : proof_holds(proof_, device, context, on_progress_);
    if (holds != false) return holds.has_value();
    if (tries == 1)
      context.log.notice(
          fmt::format("M{} gets no proof: the one from its saved residues does not hold", exponent()));
  }
  proof_.middles.clear();
  return true;
}

void ProvedTest::finish(const RunContext& context) {
  test_.finish(context);
  const auto tell = [&](const std::exception& error) {
    context.log.notice(fmt::format("M{}: the proof was not written: {}", exponent(), error.what()));
  };
  // On a full disk, the residues make room for it.
  for (int tries = 0; tries < 2 && !proof_.middles.empty() && !written_; ++tries) {
    try {
      if (tries > 0) residues_.discard();
      written_ = {static_cast<unsigned>(proof_.middles.size()),
                  write_proof(proof_path(folder_, exponent(), proof_.middles.size()), proof_)};
    } catch (const Fault& fault) {
      if (tries > 0) tell(fault);
    } catch (const UsageError& error) {
      if (tries > 0) tell(error);
    }
  }
}

bool ProofCheck::run_on(SquaringDevice& device, const RunContext& context) {
  holds_ = proof_holds(proof_, device, context, on_progress_);
  return holds_.has_value();
}

void ProofCheck::finish(const RunContext& context) {
  if (!holds_.value()) return deliver_(std::nullopt);
  const Conclusion conclusion =
      conclude_prp({proof_.exponent, ProofMethod::Prp, proof_.known_factors}, proof_.last, context.stop);
  deliver_(Verdict{proof_.exponent, ProofMethod::Prp, conclusion.status, proof_.exponent,
                   to_uint256(conclusion.residue).low64()});
}

}  // namespace mersenne
