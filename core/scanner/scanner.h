// The one object that commands call. For the life of the process it owns the devices and the record of their
// health and speed, the checker, the ledger and the queue of long jobs.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "core/devices/device_set.h"
#include "core/ledger/ledger.h"
#include "core/prove/job_queue.h"
#include "core/prove/primality_test.h"
#include "core/search/pipeline/scan.h"

namespace mersenne {

struct ScannerSettings {
  DeviceChoice devices;
  std::optional<std::filesystem::path> ledger;
  CheckpointSettings checkpoints;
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
  ProofMethod method = ProofMethod::LucasLehmer;
  bool use_ledger = true;
  Placements placements;
  std::stop_token until;  // see ScanServices
  ScanProgressHandler on_progress;
  ProofProgressHandler on_proof_progress;
};

// Thread-safe. Primality tests go through a TestGroup (core/scanner/test_group.h).
class Scanner {
 public:
  // Opens the ledger, and throws as that does. No device starts yet.
  Scanner(ScannerSettings settings, RunContext context);

  const RunContext& context() const { return context_; }
  DeviceSet& devices() { return *devices_; }
  Ledger* ledger() { return ledger_.get(); }  // null if there is none

  // As run_scan(), on at most the chosen threads. The ledger is on disk on return.
  ScanSummary scan(QuestionSource& questions, RowSink& sink, ScanRequest request,
                   const ScanOptions& options = {});

  const CheckpointSettings& checkpoints() const { return checkpoints_; }
  bool keeps_checkpoints() const { return !checkpoints_.folder.empty(); }

  // Call it once the command's output is complete and stored. Until then, a verdict that the ledger does not
  // hold keeps its checkpoints, so that a failed write does not cost the test.
  void finish();

 private:
  friend class TestGroup;

  const RunContext context_;
  const CheckpointSettings checkpoints_;
  const std::shared_ptr<DeviceSet> devices_;
  const std::shared_ptr<UnitChecker> checker_ = std::make_shared<UnitChecker>();
  const std::shared_ptr<SearchEngine> gmp_engine_;
  const std::unique_ptr<Ledger> ledger_;

  std::mutex mutex_;
  std::vector<CheckpointFiles> awaiting_output_;

  JobQueue jobs_;  // last, so that its threads end first
};

}  // namespace mersenne
