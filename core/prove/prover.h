// Tests 2^p - 1 for primality, on a GPU or on the CPU as its size suggests, with checks and checkpoints.
#pragma once

#include <gmpxx.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/prove/verdict.h"
#include "core/squaring/squarer.h"

namespace mersenne {

// A residue of this size takes 512 MiB, and its test takes years.
inline constexpr u64 kProvableExponentLimit = u64{1} << 32;

// Below this a GPU mostly waits for launches, and a few cores side by side do as well.
inline constexpr u64 kSmallestGpuExponent = 100'000;

struct ProofRequest {
  u64 exponent = 0;
  ProofMethod method = ProofMethod::LucasLehmer;
  // PRP only: the verdict is on what is left of 2^p - 1 after dividing by these.
  std::vector<mpz_class> known_factors;
  // Stops after so many squarings, with the status Partial, unless the test is over by then.
  std::optional<u64> iteration_limit;
};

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

struct ProverSettings {
  // Each runs one test at a time. gpu/squaring/gpu_squaring_device.h makes them.
  std::vector<std::shared_ptr<SquaringDevice>> gpus;
  // The user named the GPUs, so they get small exponents too. Otherwise those run on the calling thread.
  bool gpus_take_small_exponents = false;
  // Created when first needed: a test that ends within seconds writes nothing. Empty: no checkpoints.
  std::filesystem::path checkpoint_folder;
  // By default from 5 seconds to 10 minutes, as the checkpoint's size suggests.
  std::optional<double> checkpoint_seconds;
  // All are called on the proving threads, the first two several times a second. Any may be empty.
  std::function<void(const ProofProgress&)> on_progress;
  std::function<bool()> stop_requested;  // by default, that of core/system/stop.h
  std::function<void(u64 exponent, u64 iteration)> on_resume;
};

// Throws UsageError for an exponent below 2, a prime one past the limit, and false known factors.
void validate(const ProofRequest& request);

class Prover {
 public:
  explicit Prover(ProverSettings settings = {});
  ~Prover();
  Prover(const Prover&) = delete;
  Prover& operator=(const Prover&) = delete;

  // Thread-safe: call it from several threads to run tests side by side. It may wait for a free GPU.
  // Throws as validate() does, Interrupted after saving a checkpoint, and Fault if errors persist.
  Verdict prove(const ProofRequest& request);

  // A finished test leaves its checkpoints, so that a crash just then loses nothing. Call this once the
  // verdict is stored. Those of a partial test stay.
  void discard_checkpoints(const Verdict& verdict) const;
  bool has_checkpoints(const Verdict& verdict) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mersenne
