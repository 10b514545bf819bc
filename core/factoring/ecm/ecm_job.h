// Lenstra's elliptic curve method, as a long job. It runs batch after batch of curves, until its goal is met
// or one finds a factor. The host takes a batch's gcd while a GPU runs the next, and only then do its curves
// count.
#pragma once

#include <future>

#include "core/factoring/ecm/batch_finds.h"
#include "core/factoring/ecm/curve_goal.h"
#include "core/factoring/ecm/curve_runner.h"
#include "core/factoring/stage2/stage_2.h"
#include "core/jobs/job_runner.h"

namespace mersenne {

struct EcmRequest {
  u64 exponent = 0;  // a prime below kTestableExponentLimit
  CurveGoal goal;
  std::optional<u64> memory_bytes;  // for all its curves; by default what the device can spare
  std::filesystem::path save_file;  // if any, it gets each curve's stage 1
  mpz_class known_part = 0;         // of 2^p - 1; 0 stands for the ledger's factors
};

// Throws UsageError for too little memory, and for a first curve that is singular or has too few after it.
void validate_curves(const EcmRequest& request);

struct EcmResult {
  std::vector<CurveFind> found;  // only new primes
  CurveBounds bounds;            // of the last curves
  u64 curves = 0;                // that are finished with those bounds, also in earlier runs
  CurveName first;               // of a goal that runs afresh
  u32 transform_length = 0;
  bool rests_on_imports = false;  // imported counts met the goal, which our own curves had not
};

class EcmJob : public LongJob {
 public:
  using Request = EcmRequest;
  using Result = EcmResult;

  EcmJob(EcmRequest request, CheckpointSettings checkpoints, JobProgressHandler on_progress);

  u64 exponent() const override { return request_.exponent; }
  bool fills_a_gpu() const override { return true; }
  bool begin(const RunContext& context) override;
  bool run_on(SquaringDevice& device, const RunContext& context) override;
  void finish(const RunContext& context) override;

  // Only the checkpoint can tell that a factor was new, or which curves or level were this job's.
  bool ledger_may_answer() const override;
  bool recall(const LedgerEntry& entry, const Log& log) override;
  std::vector<CheckpointFiles> spent_files() const override;

  const EcmResult& result() const { return result_; }

 private:
  // A batch whose gcd is under way.
  struct Ended {
    std::shared_ptr<CurveBatch> batch;
    std::shared_future<mpz_class> divisor;
  };

  void set_goal(const Log& log);
  void resume(const Log& log);
  bool may_take_up(const SavedCurves& saved) const;
  u64 curves_done(u64 b1) const;
  u64 curves_left(const CurveBounds& bounds) const;
  double effort_left() const;
  bool has_curves_left() const;
  void run_batch(CurveRunner& runner, JobProgress& progress, const RunContext& context);
  void start_gcd();
  void take_gcd(const RunContext& context);
  void append_save_lines(const CurveBatch& batch) const;
  bool save_is_due() const;
  void save(const CurveBatch& batch, const Log& log);
  void save_work(const Log& log);
  void sum_up();

  const EcmRequest request_;
  const CheckpointSettings checkpoints_;
  const JobProgressHandler on_progress_;
  LedgerEntry entry_;  // with the curves of this job
  CurveGoal goal_;
  mpz_class modulus_;
  bool needs_no_curves_ = false;
  CurveName next_;  // the first curve that no batch has ended

  std::optional<CurveBatch> batch_;
  std::optional<Ended> ended_;
  std::optional<CheckpointFiles> files_;
  Stopwatch since_save_;
  bool is_over_ = false;
  EcmResult result_;
};

using EcmOrder = JobOrder<EcmJob>;

}  // namespace mersenne
