// The one object that commands call. For the life of the process it owns the devices and the record of their
// health and speed, the checker, the ledger and the queue of long jobs.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "core/devices/device_set.h"
#include "core/jobs/job_runner.h"
#include "core/ledger/ledger.h"
#include "core/search/pipeline/scan.h"

namespace mersenne {

struct ScannerSettings {
  DeviceChoice devices;
  std::optional<std::filesystem::path> ledger;
  CheckpointSettings checkpoints;
  // A second ledger, for what a recheck has done so far. finish() removes it.
  std::optional<std::filesystem::path> recheck_progress;
};

struct Placements {
  Placement search = Placement::Auto;
  Placement primality = Placement::Auto;
  Placement cycles = Placement::Auto;
  Placement orders = Placement::Auto;
  Placement tests = Placement::Auto;
};

// How a scan runs. Only `prove` and `method` change its rows.
struct ScanOptions {
  bool prove = false;  // survivors go on to a test
  TestMethod method = TestMethod::LucasLehmer;
  bool use_ledger = true;
  Placements placements;
  std::stop_token until;  // see ScanServices
  ScanProgressHandler on_progress;
  JobProgressHandler on_job_progress;
};

// Thread-safe. Long jobs go through a JobRunner on its jobs().
class Scanner {
 public:
  // Opens the ledger, and throws as that does. No device starts yet.
  Scanner(ScannerSettings settings, RunContext context);

  const RunContext& context() const { return context_; }
  DeviceSet& devices() { return *devices_; }
  Ledger* ledger() { return ledger_.get(); }  // null if there is none
  JobHost& jobs() { return jobs_; }

  // As run_scan(), on at most the chosen threads. The ledger is on disk on return.
  ScanSummary scan(QuestionSource& questions, RowSink& sink, ScanRequest request,
                   const ScanOptions& options = {});

  // Call it once the command's output is complete and stored. Until then, a verdict that the ledger does not
  // hold keeps its checkpoints, so that a failed write does not cost the test.
  void finish();

 private:
  std::vector<bool> test_survivors(std::span<const u64> survivors, TestMethod method, bool recheck,
                                   const JobOptions& options);

  const RunContext context_;
  const std::shared_ptr<DeviceSet> devices_;
  const std::shared_ptr<UnitChecker> checker_ = std::make_shared<UnitChecker>();
  const std::shared_ptr<SearchEngine> gmp_engine_;
  const std::unique_ptr<Ledger> ledger_;
  const std::optional<std::filesystem::path> recheck_progress_;
  std::unique_ptr<Ledger> rechecked_;
  std::vector<Withdrawals::Subscription> withdrawals_;  // one for each ledger
  JobHost jobs_;                                        // last, so that its threads end first
};

}  // namespace mersenne
