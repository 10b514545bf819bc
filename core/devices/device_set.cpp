#include "core/devices/device_set.h"

#include "core/devices/cpu_fallback.h"
#include "core/devices/watched_engines.h"
#include "core/system/machine.h"

namespace mersenne {

DeviceSet::DeviceSet(DeviceChoice choice, const RunContext& context)
    : choice_(std::move(choice)),
      stop_(context.stop),
      records_(std::make_shared<DeviceRecords>(context.log)) {}

const std::vector<DeviceEngines>& DeviceSet::gpus() {
  const std::lock_guard lock(mutex_);
  if (gpus_) return *gpus_;
  std::vector<DeviceEngines> opened = choice_.open_gpus ? choice_.open_gpus() : std::vector<DeviceEngines>();
  for (DeviceEngines& gpu : opened) {
    const auto watchdog = std::make_shared<Watchdog>(records_->of(gpu.squaring->name()),
                                                     choice_.watchdog_seconds, gpu.is_compiling, stop_);
    gpu = under_watchdog(std::move(gpu), watchdog);
  }
  gpus_ = std::move(opened);
  gpus_are_open_ = true;
  return *gpus_;
}

std::vector<DeviceEngines> DeviceSet::each() {
  std::vector<DeviceEngines> devices = gpus();
  if (cpu_works()) devices.push_back(choice_.cpu);
  return devices;
}

EngineList DeviceSet::gpu_search_engines() {
  EngineList engines;
  for (const DeviceEngines& gpu : gpus()) engines.push_back(gpu.search);
  return engines;
}

SearchEngines DeviceSet::search_engines(Placement placement) {
  if (placement == Placement::Cpu) return {.chosen = {choice_.cpu.search}};
  SearchEngines engines;
  bool cpu_is_chosen = choice_.includes_cpu || placement == Placement::Hybrid;
  if (placement != Placement::Auto || choice_.names_gpus || gpus_are_open_) {
    engines.chosen = gpu_search_engines();
    cpu_is_chosen |= engines.chosen.empty();
  } else if (choice_.open_gpus) {
    engines.open_when_big = [self = shared_from_this()] { return self->gpu_search_engines(); };
  }
  if (cpu_is_chosen) {
    engines.chosen.push_back(choice_.cpu.search);
  } else {
    engines.fallback = choice_.cpu.search;
  }
  return engines;
}

std::shared_ptr<NumberEngine> DeviceSet::number_engine(Placement placement, u64 cycles) {
  const bool wants_gpu = placement == Placement::Auto ? choice_.names_gpus || cycles >= kCyclesWorthAGpu
                                                      : placement != Placement::Cpu;
  if (!wants_gpu || gpus().empty()) return choice_.cpu.numbers;
  const std::shared_ptr<NumberEngine>& engine = gpus().front().numbers;
  return with_cpu_fallback(engine, records_->of(engine->name()));
}

std::vector<SquaringPlace> DeviceSet::squaring_places(Placement placement, u64 exponent) {
  const bool wants_gpu = placement == Placement::Auto ? exponent >= kSmallestGpuExponent ||
                                                            (choice_.names_gpus && !choice_.includes_cpu)
                                                      : placement != Placement::Cpu;
  std::vector<SquaringPlace> places;
  if (wants_gpu) {
    for (const DeviceEngines& gpu : gpus())
      places.push_back({gpu.squaring, records_->of(gpu.squaring->name())});
  }
  const std::shared_ptr<SquaringDevice>& cpu = choice_.cpu.squaring;
  places.push_back({cpu, records_->of(cpu->name()), choice_.threads, true});
  return places;
}

unsigned bounded_threads(u64 requested) {
  const unsigned cores = usable_cores();
  return requested == 0 || requested > cores ? cores : static_cast<unsigned>(requested);
}

}  // namespace mersenne
