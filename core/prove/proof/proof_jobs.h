// The long jobs that make and check proofs.
#pragma once

#include "core/prove/primality_test.h"
#include "core/prove/proof/proof_arithmetic.h"

namespace mersenne {

struct ProofSettings {
  std::filesystem::path folder;
  std::optional<unsigned> power;
};

struct WrittenProof {
  unsigned power = 0;
  std::string md5;
};

// Whether the folder holds one about this number, of the power that is asked for, if any.
bool has_proof(const ProofSettings& settings, const ProofRequest& request);

// A PRP test that ends by writing FOLDER/<p>-<power>.proof, once it has checked it. Nothing that befalls the
// proof costs the verdict.
class ProvedTest : public LongJob {
 public:
  ProvedTest(ProofRequest request, const ProofSettings& settings, CheckpointSettings checkpoints,
             ProofProgressHandler on_progress, const Log& log);

  u64 exponent() const override { return test_.exponent(); }
  bool begin(const RunContext& context) override;
  bool run_on(SquaringDevice& device, const RunContext& context) override;
  void finish(const RunContext& context) override;

  const PrimalityTest& test() const { return test_; }
  const std::optional<WrittenProof>& written() const { return written_; }
  // Once the verdict is stored. Until then a kill would need them again.
  void discard_residues() const { residues_.discard(); }

 private:
  const std::filesystem::path folder_;
  const ProofProgressHandler on_progress_;
  Proof proof_;
  SavedResidues residues_;
  PrimalityTest test_;
  std::optional<WrittenProof> written_;
};

class ProofCheck : public LongJob {
 public:
  // `deliver` gets nothing if the proof does not hold.
  ProofCheck(Proof proof, ProofProgressHandler on_progress,
             std::function<void(const std::optional<Verdict>&)> deliver)
      : proof_(std::move(proof)), on_progress_(std::move(on_progress)), deliver_(std::move(deliver)) {}

  u64 exponent() const override { return proof_.exponent; }
  bool begin(const RunContext& /*context*/) override { return true; }
  bool run_on(SquaringDevice& device, const RunContext& context) override;
  void finish(const RunContext& context) override;

 private:
  const Proof proof_;
  const ProofProgressHandler on_progress_;
  const std::function<void(const std::optional<Verdict>&)> deliver_;
  std::optional<bool> holds_;
};

}  // namespace mersenne
