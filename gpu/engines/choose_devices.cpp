#include "gpu/engines/choose_devices.h"

#include "core/scanner/cpu_devices.h"
#include "gpu/devices/selection.h"
#include "gpu/numbers/gpu_number_engine.h"
#include "gpu/search/gpu_search_engine.h"
#include "gpu/squaring/gpu_squaring_device.h"

namespace mersenne::gpu {

DeviceChoice choose_devices(std::string_view list, u64 threads, const Log& log) {
  const DeviceRequest request(list);
  DeviceChoice choice = cpu_alone(threads);
  if (request.cpu_only()) return choice;
  if (request.names_a_gpu()) request.resolve(log);
  choice.includes_cpu = request.includes_cpu();
  choice.names_gpus = request.names_a_gpu();
  choice.open_gpus = [request, log] {
    std::vector<DeviceEngines> gpus;
    for (const std::shared_ptr<Device>& device : request.resolve(log).gpus) {
      device->set_log(log);
      gpus.push_back({device->info().name + ": " + device->info().model, make_search_engine(device),
                      make_number_engine(device), make_squaring_device(device, log)});
    }
    return gpus;
  };
  return choice;
}

}  // namespace mersenne::gpu
