#include "core/prove/proof/proof_jobs.h"

#include <fmt/format.h>

#include "core/base/big_integer.h"
#include "core/prove/prp.h"
#include "core/system/durable_file.h"

namespace mersenne {
namespace {

std::filesystem::path proof_path(const std::filesystem::path& folder, u64 exponent, size_t power) {
  return folder / fmt::format("{}-{}.proof", exponent, power);
}

mpz_class known_part_of(const Proof& proof) {
  return product_of_known_factors({proof.exponent, ProofMethod::Prp, proof.known_factors});
}

// Nothing if there is no proof.
std::optional<mpz_class> known_part_in(const std::filesystem::path& path) {
  std::error_code ignored;
  try {
    if (std::filesystem::exists(path, ignored)) return known_part_of(read_proof(path, {}));
  } catch (const UsageError&) {
    return std::nullopt;
  }
  return std::nullopt;
}

// A cofactor's proof has the same name as that of the whole number.
void move_aside_if_of_another_number(const std::filesystem::path& path, const Proof& proof, const Log& log) {
  const std::optional<mpz_class> known_part = known_part_in(path);
  if (!known_part || *known_part == known_part_of(proof)) return;
  std::filesystem::path aside = path;
  std::error_code ignored;
  for (unsigned number = 1; std::filesystem::exists(aside, ignored); ++number)
    aside = std::filesystem::path(path).replace_extension(fmt::format("{}.proof", number));
  if (const std::error_code error = rename_file(path, aside))
    throw Fault(fmt::format("cannot rename {}: {}", path.string(), error.message()));
  log.notice(fmt::format("{} was about other known factors, and is now {}", path.string(), aside.string()));
}

}  // namespace

bool has_proof(const ProofSettings& settings, const ProofRequest& request) {
  const unsigned last = possible_proof_power(request.exponent, settings.power.value_or(kLargestProofPower));
  for (unsigned power = settings.power ? last : 1; power <= last; ++power) {
    if (known_part_in(proof_path(settings.folder, request.exponent, power)) ==
        product_of_known_factors(request))
      return true;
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
      const std::filesystem::path path = proof_path(folder_, exponent(), proof_.middles.size());
      move_aside_if_of_another_number(path, proof_, context.log);
      written_ = {static_cast<unsigned>(proof_.middles.size()), write_proof(path, proof_)};
    } catch (const Fault& fault) {
      if (tries > 0) tell(fault);
    } catch (const UsageError& error) {
      if (tries > 0) tell(error);
    }
  }
}

bool ProofCheck::run_on(SquaringDevice& device, const RunContext& context) {
  const std::optional<bool> forged = hides_a_prime(proof_, device, context);
  if (!forged) return false;
  holds_ = *forged ? false : proof_holds(proof_, device, context, on_progress_);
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
