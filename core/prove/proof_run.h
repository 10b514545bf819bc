// Drives one test to its last iteration: in slices of a tenth of a second, between which it watches the
// round-off, rolls back after errors, reports progress, saves and stops.
#pragma once

#include <optional>

#include "core/base/stopwatch.h"
#include "core/prove/checked_sequence.h"
#include "core/prove/checkpoint_files.h"
#include "core/prove/prover.h"

namespace mersenne {

class ProofRun {
 public:
  // Takes up the test's checkpoint, if there is one. Keeps `settings`.
  ProofRun(const ProverSettings& settings, u64 exponent, ProofMethod method, u64 last_iteration);

  bool finished() const { return state_.trusted.iteration == last_; }
  const ProofState& state() const { return state_; }
  u32 transform_length() const { return transform_length_; }

  // Runs until finished, or does nothing if the device cannot serve the exponent. After a Fault, which
  // means that the device failed or that errors persist, another device can go on.
  void run_on(SquaringDevice& device);

 private:
  enum class Outcome { Finished, FailedCheck, Roundoff, Stopped };

  Outcome run_sequence(Squarer& squarer, const std::string& device);
  void roll_back(Outcome error, const std::string& device);
  bool save_is_due() const;
  void save();

  const ProverSettings& settings_;
  ProofState state_;
  u64 last_;
  std::optional<CheckpointFiles> files_;
  bool has_checkpoint_ = false;
  bool saving_fails_ = false;
  Stopwatch since_save_;
  u64 iteration_ = 0;
  u32 transform_length_ = 0;
};

}  // namespace mersenne
