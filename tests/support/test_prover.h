// One test at a time through a scanner with no ledger, on stand-ins for GPUs.
#pragma once

#include <memory>
#include <vector>

#include "core/scanner/cpu_devices.h"
#include "core/scanner/run_tests.h"

namespace mersenne {

// `--device` with these GPUs named. They can do nothing but square.
inline DeviceChoice with_squaring_gpus(const std::vector<std::shared_ptr<SquaringDevice>>& gpus) {
  DeviceChoice choice = cpu_alone();
  choice.includes_cpu = false;
  choice.names_gpus = true;
  choice.watchdog_seconds = 600;  // these engines cannot tell it that their driver is compiling
  choice.open_gpus = [gpus] {
    std::vector<DeviceEngines> engines;
    engines.reserve(gpus.size());
    for (const auto& gpu : gpus) engines.push_back({.squaring = gpu});
    return engines;
  };
  return choice;
}

struct ProverSettings {
  DeviceChoice devices = cpu_alone();
  CheckpointSettings checkpoints;
  RunContext context;
  JobProgressHandler on_progress;
};

class Prover {
 public:
  explicit Prover(const ProverSettings& settings = {})
      : scanner_({.devices = settings.devices, .checkpoints = settings.checkpoints}, settings.context),
        on_progress_(settings.on_progress) {}

  Verdict prove(const TestRequest& request) {
    Verdict verdict;
    JobRunner test(scanner_.jobs(), {.on_progress = on_progress_});
    test.add(TestOrder{.request = request, .deliver = [&](const Verdict& given) { verdict = given; }});
    test.wait();
    return verdict;
  }

  void finish() { scanner_.finish(); }

 private:
  Scanner scanner_;
  JobProgressHandler on_progress_;
};

}  // namespace mersenne
