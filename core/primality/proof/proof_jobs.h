// The long jobs that make and check proofs.
#pragma once

#include "core/primality/primality_test.h"
#include "core/primality/proof/proof_arithmetic.h"

namespace mersenne {

struct ProofSettings {
  std::filesystem::path folder;
  std::optional<unsigned> power;
};

// A PRP test that ends by writing FOLDER/<p>-<power>.proof, once it has checked it. Nothing that befalls the
// proof costs the verdict.
class ProvedTest : public PrimalityTest {
 public:
  struct Request {
    TestRequest test;
    ProofSettings proof;
  };

  ProvedTest(Request request, const CheckpointSettings& checkpoints, JobProgressHandler on_progress);

  bool begin(const RunContext& context) override;
  bool run_on(SquaringDevice& device, const RunContext& context) override;
  void finish(const RunContext& context) override;

  // Only if the folder holds its proof too.
  bool recall(const LedgerEntry& entry, const Log& log) override;
  void after_delivery(const Log& log) override;

 private:
  bool may_skip_to(u64 iteration) const override {
    return residues_ && !residues_->first_missing_up_to(iteration);
  }

  const ProofSettings settings_;
  const std::filesystem::path checkpoint_folder_;
  const JobProgressHandler on_progress_;
  Proof proof_;
  std::optional<SavedResidues> residues_;  // from begin() on
};

class ProofCheck : public LongJob {
 public:
  using Request = Proof;
  using Result = std::optional<Verdict>;  // nothing if the proof does not hold

  ProofCheck(Proof proof, const CheckpointSettings& /*checkpoints*/, JobProgressHandler on_progress)
      : proof_(std::move(proof)), on_progress_(std::move(on_progress)) {}

  u64 exponent() const override { return proof_.exponent; }
  bool begin(const RunContext& /*context*/) override { return true; }
  bool run_on(SquaringDevice& device, const RunContext& context) override;
  void finish(const RunContext& context) override;

  const Result& result() const { return verdict_; }

 private:
  const Proof proof_;
  const JobProgressHandler on_progress_;
  Result verdict_;
  std::optional<bool> holds_;
};

}  // namespace mersenne
