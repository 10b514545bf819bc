// A checked power modulo 2^p - 1, as a long job: the squarings of a certificate, or any exponent of 3.
#pragma once

#include "core/prove/checked_run.h"
#include "core/prove/gerbicz.h"
#include "core/prove/long_job.h"

namespace mersenne {

class PowerJob : public LongJob {
 public:
  // Computes start^(2^squarings) * 3^bits, where `bits` has at most so many.
  PowerJob(u64 exponent, mpz_class start, u64 squarings, mpz_class bits, CheckpointSettings checkpoints,
           ProofProgressHandler on_progress);

  u64 exponent() const override { return run_.state().exponent; }
  bool begin(const RunContext& context) override;
  bool run_on(SquaringDevice& device, const RunContext& context) override {
    return run_.run_on(device, context);
  }
  void finish(const RunContext& /*context*/) override {}

  const CheckedRun& run() const { return run_; }
  const mpz_class& result() const { return run_.state().trusted.residue; }

 private:
  const Powering powering_;
  CheckedRun run_;
};

// For a run under Gerbicz's check. It keeps the powering.
RunPlan gerbicz_plan(ProofState start, u64 last, std::string_view stage, const Powering& powering);

}  // namespace mersenne
