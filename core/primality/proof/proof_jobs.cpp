#include "core/primality/proof/proof_jobs.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/big_integer.h"
#include "core/base/checksum.h"
#include "core/primality/prp.h"
#include "core/system/durable_file.h"
#include "core/system/paths.h"

namespace mersenne {
namespace {

std::filesystem::path proof_path(const std::filesystem::path& folder, u64 exponent, size_t power) {
  return folder / fmt::format("{}-{}.proof", exponent, power);
}

mpz_class known_part_of(const Proof& proof) {
  return product_of_known_factors({proof.exponent, TestMethod::Prp, proof.known_factors});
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

// Whether the folder holds one about this number, of the power that is asked for, if any.
bool has_proof(const ProofSettings& settings, const TestRequest& request) {
  const unsigned last = possible_proof_power(request.exponent, settings.power.value_or(kLargestProofPower));
  for (unsigned power = settings.power ? last : 1; power <= last; ++power) {
    if (known_part_in(proof_path(settings.folder, request.exponent, power)) ==
        product_of_known_factors(request))
      return true;
  }
  return false;
}

// It stays the same when both folders move together. Going by a file in each hides how their names end.
u64 number_for(const std::filesystem::path& proofs, const std::filesystem::path& checkpoints) {
  if (checkpoints.empty()) return 1;
  return u64{1} << 32 |
         crc32_of(real_path(proofs / "a").lexically_relative(real_path(checkpoints / "a")).generic_string());
}

// Whether a saved test other than ours needs the residues in `proofs`.
bool holds_another_user(const std::filesystem::path& checkpoints, const std::filesystem::path& proofs,
                        u64 exponent, const TestIdentity& ours) {
  const u64 proof_folder = number_for(proofs, checkpoints);
  const auto needs_the_residues = [&](const SavedRun& run) {
    if (!run.state) return false;
    if (proof_folder == ours.proof_folder && ours.use_of(*run.state) == SavedUse::Own) return false;
    const TestIdentity other = TestIdentity::of(*run.state);
    return other.proof_folder == proof_folder || (other.assignment != 0 && other.proof_folder == 0);
  };
  return std::ranges::any_of(saved_runs(checkpoints, exponent, name_of(TestMethod::Prp)), needs_the_residues);
}

}  // namespace

ProvedTest::ProvedTest(Request request, const CheckpointSettings& checkpoints, JobProgressHandler on_progress)
    : PrimalityTest(std::move(request.test), checkpoints, on_progress,
                    number_for(request.proof.folder, checkpoints.folder)),
      settings_(std::move(request.proof)),
      checkpoint_folder_(checkpoints.folder),
      on_progress_(std::move(on_progress)),
      proof_{request_.exponent, request_.known_factors} {}

bool ProvedTest::recall(const LedgerEntry& entry, const Log& log) {
  if (!has_proof(settings_, request_) || !PrimalityTest::recall(entry, log)) return false;
  log.inform(fmt::format("M{} has its proof in {} already: `verify` checks it; to make it anew, delete it",
                         exponent(), settings_.folder.string()));
  return true;
}

bool ProvedTest::begin(const RunContext& context) {
  const unsigned power =
      settings_.power ? *settings_.power : default_proof_power(exponent(), settings_.folder);
  powering_.waypoints = &residues_.emplace(settings_.folder, exponent(), power, context.log);
  const bool needs_squarings = PrimalityTest::begin(context);
  residues_->require_up_to(iteration());
  if (needs_a_device()) residues_->note_checkpoint_folder(checkpoint_folder_);
  return needs_squarings || (is_whole() && residues_->power() > 0);
}

bool ProvedTest::run_on(SquaringDevice& device, const RunContext& context) {
  if (!PrimalityTest::run_on(device, context)) return false;
  if (!is_whole()) return true;
  proof_.last = last_residue();
  for (int tries = 0; tries < 2 && residues_->power() > 0; ++tries) {
    if (!make_middles(proof_, *residues_, device, context)) return false;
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
  PrimalityTest::finish(context);
  const auto tell = [&](const std::exception& error) {
    context.log.notice(fmt::format("M{}: the proof was not written: {}", exponent(), error.what()));
  };
  // On a full disk, the residues make room for it.
  for (int tries = 0; tries < 2 && !proof_.middles.empty() && !result_.details->proof; ++tries) {
    try {
      if (tries > 0) residues_->discard();
      const std::filesystem::path path = proof_path(settings_.folder, exponent(), proof_.middles.size());
      move_aside_if_of_another_number(path, proof_, context.log);
      result_.details->proof = {static_cast<unsigned>(proof_.middles.size()), write_proof(path, proof_)};
    } catch (const Fault& fault) {
      if (tries > 0) tell(fault);
    } catch (const UsageError& error) {
      if (tries > 0) tell(error);
    }
  }
}

// All tests of one exponent have the same residues, so they share them, and the last removes them.
void ProvedTest::after_delivery(const Log& log) {
  if (!residues_ || !is_whole()) return;
  const auto tell = [&](const std::exception& error) {
    log.notice(fmt::format("M{}: the residues for its proof are kept: {}", exponent(), error.what()));
  };
  try {
    std::vector<std::filesystem::path> folders = residues_->noted_checkpoint_folders();
    folders.push_back(checkpoint_folder_);
    for (const std::filesystem::path& folder : folders) {
      if (holds_another_user(folder, settings_.folder, exponent(), identity_)) return;
    }
    residues_->discard();
  } catch (const Fault& fault) {
    tell(fault);
  } catch (const UsageError& error) {
    tell(error);
  }
}

bool ProofCheck::run_on(SquaringDevice& device, const RunContext& context) {
  const std::optional<bool> forged = hides_a_prime(proof_, device, context);
  if (!forged) return false;
  holds_ = *forged ? false : proof_holds(proof_, device, context, on_progress_);
  return holds_.has_value();
}

void ProofCheck::finish(const RunContext& context) {
  if (!holds_.value()) return;
  const Conclusion conclusion =
      conclude_prp({proof_.exponent, TestMethod::Prp, proof_.known_factors}, proof_.last, context.stop);
  verdict_ = Verdict{proof_.exponent, TestMethod::Prp, conclusion.status, proof_.exponent,
                     to_uint256(conclusion.residue).low64()};
}

}  // namespace mersenne
