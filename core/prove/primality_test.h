// Drives one test to its last iteration: in slices of a tenth of a second, between which it watches the
// round-off, rolls back after errors, reports progress, saves and stops.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "core/base/stopwatch.h"
#include "core/prove/checkpoint_files.h"
#include "core/prove/long_job.h"
#include "core/prove/test_kind.h"

namespace mersenne {

struct ProofProgress {
  u64 exponent = 0;
  u64 iteration = 0;
  u64 last_iteration = 0;
  double seconds_per_iteration = 0;
  std::string device;

  double seconds_left() const {
    return static_cast<double>(last_iteration - iteration) * seconds_per_iteration;
  }
};

struct CheckpointSettings {
  // Created when first needed: a test that ends within seconds writes nothing. Empty: no checkpoints.
  std::filesystem::path folder;
  // By default from 5 seconds to 10 minutes, as the checkpoint's size suggests.
  std::optional<double> seconds;
};

// Called on the test's thread, several times a second.
using ProofProgressHandler = std::function<void(const ProofProgress&)>;

// The verdict for p = 2 and for a composite p, where no test runs.
std::optional<Verdict> verdict_without_test(const ProofRequest& request);

// A finished test leaves its checkpoints, so that a crash just then loses nothing.
class PrimalityTest : public LongJob {
 public:
  // Throws as validate() does.
  explicit PrimalityTest(ProofRequest request, CheckpointSettings checkpoints = {},
                         ProofProgressHandler on_progress = {});

  u64 exponent() const override { return request_.exponent; }
  bool begin(const RunContext& context) override;
  bool run_on(SquaringDevice& device, const RunContext& context) override;
  // Throws Fault if the squarings are not over: no verdict may rest on a residue from halfway.
  void finish(const RunContext& context) override;

  // After finish().
  const Verdict& verdict() const { return verdict_; }

 private:
  enum class Outcome { Finished, FailedCheck, Roundoff, BrokenSeal };
  struct Attempt {
    Outcome outcome;
    std::string cause;  // of an error
  };

  bool stops_early() const;
  bool finished() const { return state_.trusted.iteration == last_; }
  // Null in place of a squarer makes a new one. Nothing if the device declines.
  std::optional<Attempt> attempt(SquaringDevice& device, const SquarerRequest& wanted,
                                 std::unique_ptr<Squarer>& squarer, const RunContext& context);
  bool goes_back_for_a_second_look(const Log& log);
  Outcome run_sequence(Squarer& squarer, const std::string& device, const RunContext& context);
  void roll_back(const Attempt& error, const std::string& device, const Log& log);
  bool save_is_due() const;
  void save(const RunContext& context);

  const ProofRequest request_;
  const TestKind& kind_;
  const CheckpointSettings checkpoints_;
  const ProofProgressHandler on_progress_;
  Verdict verdict_;
  bool needs_test_ = true;

  ProofState state_;
  u64 last_ = 0;  // the last iteration that a device does
  u64 iteration_ = 0;
  Snapshot before_last_;  // the last trusted point but for the final one
  bool had_second_look_ = false;

  std::optional<CheckpointFiles> files_;
  bool has_checkpoint_ = false;
  bool saving_fails_ = false;
  Stopwatch since_save_;
};

// A short test, on the calling thread and with GMP.
Verdict test_with_gmp(const ProofRequest& request, const RunContext& context);

}  // namespace mersenne
