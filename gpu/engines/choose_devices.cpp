#include "gpu/engines/choose_devices.h"

#include <fmt/format.h>

#include <charconv>
#include <cstdlib>

#include "core/scanner/cpu_devices.h"
#include "gpu/devices/selection.h"
#include "gpu/numbers/gpu_number_engine.h"
#include "gpu/search/gpu_search_engine.h"
#include "gpu/squaring/gpu_squaring_device.h"

namespace mersenne::gpu {
namespace {

double watchdog_seconds() {
  const char* text = std::getenv("MERSENNE_WATCHDOG_SECONDS");
  if (text == nullptr) return kDefaultWatchdogSeconds;
  const std::string_view digits = text;
  u32 seconds = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), seconds);
  if (error != std::errc() || end != digits.data() + digits.size() || seconds == 0) {
    throw UsageError(fmt::format("MERSENNE_WATCHDOG_SECONDS: '{}' is not a whole number from 1", digits));
  }
  return seconds;
}

}  // namespace

DeviceChoice choose_devices(std::string_view list, u64 threads, const RunContext& context,
                            std::optional<TransformKind> transform) {
  const Log& log = context.log;
  const DeviceRequest request(list);
  DeviceChoice choice = cpu_alone(threads, transform);
  if (request.cpu_only()) return choice;
  choice.includes_cpu = request.includes_cpu();
  choice.watchdog_seconds = watchdog_seconds();
  choice.names_gpus = request.names_a_gpu();
  if (choice.names_gpus)
    watch_discovery([request, log] { request.resolve(log); }, choice.watchdog_seconds, context);
  choice.open_gpus = [request, log, transform] {
    std::vector<DeviceEngines> gpus;
    for (const std::shared_ptr<Device>& device : request.resolve(log).gpus) {
      device->set_log(log);
      gpus.push_back({device->info().name + ": " + device->info().model, make_search_engine(device),
                      make_number_engine(device), make_squaring_device(device, log, transform),
                      [device] { return device->patience(); }});
    }
    return gpus;
  };
  return choice;
}

}  // namespace mersenne::gpu
