#include "apps/legacy/stages.h"

namespace mersenne {

LegacyStages::LegacyStages(const LegacySettings& settings, const Arguments& flags)
    : settings_(settings),
      cpu_("cpu", settings.threads),
      gpus_(flags.text("device").value_or("auto"), settings.threads),
      prover_settings_(prover_settings_from(flags)) {}

ScanServices LegacyStages::services(Ledger* ledger) {
  ScanServices services{.engines = search_engines(),
                        .ledger = ledger,
                        .primality = number_engine(settings_.primality_device),
                        .cycles = number_engine(settings_.cycle_device)};
  if (settings_.confirm_order) services.orders = number_engine(settings_.order_device);
  if (settings_.mode == "lucas") {
    proofs_.emplace(prover_settings_, devices_for(settings_.search_device),
                    settings_.test ? nullptr : ledger);
    services.prove = proofs_->lucas_lehmer();
  }
  return services;
}

NumberEngine* LegacyStages::number_engine(StageDevice device) {
  std::unique_ptr<NumberEngine>& engine = device == StageDevice::Cpu ? cpu_numbers_ : gpu_numbers_;
  if (!engine) engine = devices_for(device).number_engine(JobSize::Big);
  return engine.get();
}

SearchEngines LegacyStages::search_engines() {
  Devices& devices = devices_for(settings_.search_device);
  SearchEngines engines{.chosen = devices.each_search_engine()};
  if (devices.selection().cpu) return engines;
  const auto cpu = cpu_.each_search_engine().front();
  if (settings_.search_device == StageDevice::Hybrid) {
    engines.chosen.push_back(cpu);
  } else {
    engines.fallback = cpu;
  }
  return engines;
}

}  // namespace mersenne
