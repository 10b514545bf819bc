// Puts each stage of the scan on the device that its flag names. `gpu` is meant at its word, so unlike
// `--device auto` it starts the GPU for a small job too.
#pragma once

#include <memory>

#include "apps/legacy/settings.h"
#include "apps/options/devices.h"
#include "apps/options/proofs.h"
#include "core/search/pipeline/scan.h"

namespace mersenne {

class LegacyStages {
 public:
  LegacyStages(const LegacySettings& settings, const Arguments& flags);

  ScanServices services(Ledger* ledger);

 private:
  Devices& devices_for(StageDevice device) { return device == StageDevice::Cpu ? cpu_ : gpus_; }
  NumberEngine* number_engine(StageDevice device);
  SearchEngines search_engines();

  const LegacySettings& settings_;
  Devices cpu_;
  Devices gpus_;
  ProverSettings prover_settings_;
  std::optional<Proofs> proofs_;
  std::unique_ptr<NumberEngine> cpu_numbers_;
  std::unique_ptr<NumberEngine> gpu_numbers_;
};

}  // namespace mersenne
