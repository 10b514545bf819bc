// Runs one job as a user's command would: the same pipeline and checks, a fresh ledger, and results written
// to a file. A wrong answer or a failed check throws Fault, so no speed is ever given for one.
#pragma once

#include <optional>
#include <string>

#include "core/prove/prover.h"
#include "core/search/pipeline/search_engines.h"
#include "core/tools/bench/workloads.h"

namespace mersenne::bench {

// What is being measured.
struct Rig {
  EngineList engines;
  unsigned threads = 1;
  std::optional<KernelFamily> kernel;
};

struct Measurement {
  std::string work;
  double seconds = 0;  // that the rates were taken over
  std::optional<double> k_per_second;
  std::optional<double> ghz_days_per_day;
  std::optional<double> microseconds_per_iteration;
  std::string checked;  // what vouches for the run
};

// All throw Interrupted on a stop.
Measurement measure(const SteadyJob& job, const Rig& rig, double seconds);
Measurement measure(const ScanJob& job, const Rig& rig);
Measurement measure(const ProofJob& job, ProverSettings settings);

}  // namespace mersenne::bench
