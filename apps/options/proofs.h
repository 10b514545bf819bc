// Primality tests for commands: --checkpoints and --checkpoint-seconds, the devices, and the ledger's
// verdicts.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "apps/arguments.h"
#include "apps/options/devices.h"
#include "core/ledger/ledger.h"
#include "core/prove/prover.h"

namespace mersenne {

OptionGroup checkpoint_options();

// With no GPUs yet. The folder is that of --checkpoints, or else lies beside the ledger.
ProverSettings prover_settings_from(const Arguments& arguments);

// "M756839 at iteration 1,200 on cuda:0, 14.2 us each"
std::string progress_text(const ProofProgress& progress);

// Thread-safe. No GPU driver starts before a test is large enough to want one.
class Proofs {
 public:
  // The ledger may be null. Unless the settings ask for progress, a long test prints a line now and then.
  Proofs(ProverSettings settings, Devices& devices, Ledger* ledger);
  // Removes the checkpoints of the verdicts that no ledger holds, unless an exception ends the run. So let it
  // live until the output is committed.
  ~Proofs();

  // From the ledger if it knows. Otherwise it runs the test, records it and removes its checkpoints.
  Verdict prove(const ProofRequest& request);

  // For ScanServices::prove.
  std::function<bool(u64 exponent)> lucas_lehmer();

  // For a caller that keeps verdicts elsewhere.
  Prover& prover_for(u64 exponent);

 private:
  void store(const Verdict& verdict, bool is_new);

  ProverSettings settings_;
  Devices& devices_;
  Ledger* ledger_;
  Prover on_cpu_;
  std::once_flag gpus_opened_;
  std::unique_ptr<Prover> on_gpus_;
  std::mutex mutex_;
  std::vector<Verdict> unstored_;  // those with checkpoints
  int exceptions_at_start_ = std::uncaught_exceptions();
};

}  // namespace mersenne
