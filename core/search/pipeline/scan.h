// The one pipeline behind `scan`, `work`, `bench` and the legacy command line: questions in, rows out, in
// input order. The request decides the rows; the services decide only how long they take.
#pragma once

#include <optional>

#include "core/io/row.h"
#include "core/search/pipeline/question.h"
#include "core/search/pipeline/scan_services.h"
#include "core/search/pipeline/shard.h"
#include "core/search/pipeline/sieve_choice.h"

namespace mersenne {

inline constexpr u64 kLargestCyclesLimit = u64{1} << 34;  // its table takes about 300 MB

struct ScanRequest {
  bool all_factors = false;
  Shard shard;

  // These change no row.
  std::optional<KernelFamily> kernel;
  SieveMode sieve = SieveMode::Auto;
  u64 cycles_limit = 0;  // 0 leaves the stage out
  bool confirm_order = false;
  bool recheck = false;  // what the ledger has done is searched again, and corrected
  u64 threads = 0;       // any number; 0, or more than there are cores, means all cores
};

// Returns early, with `interrupted` set, once a stop is requested. Throws UsageError
// for bad input, Fault when no sound engine is left, and whatever the sink throws; finished work is saved
// first. After a Fault or a stop the sink has had a beginning of the answer.
ScanSummary run_scan(QuestionSource& questions, RowSink& sink, const ScanRequest& request,
                     const ScanServices& services);

inline ScanSummary run_scan(ExponentSource& exponents, const Depth& depth, RowSink& sink,
                            const ScanRequest& request, const ScanServices& services) {
  return run_scan(*questions_at_depth(exponents, depth), sink, request, services);
}

}  // namespace mersenne
