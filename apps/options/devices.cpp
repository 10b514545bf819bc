#include "apps/options/devices.h"

#include <mutex>

#include "core/math/checked_numbers.h"
#include "core/search/cpu/cpu_engine.h"
#include "core/search/pipeline/scan.h"
#include "gpu/numbers/gpu_number_engine.h"
#include "gpu/search/gpu_search_engine.h"

namespace mersenne {

OptionGroup device_options() {
  return {
      "Devices",
      {{.name = "device",
        .value = "LIST",
        .help = "Any of auto, all, cpu, cuda[:N], hip[:N] and opencl[:N], with commas. The default, auto, is "
                "every GPU, or else the CPU; all is both.",
        .list = true},
       {"threads", "N", "Use at most N cores. Default: all of them."}}};
}

OptionGroup search_device_options() {
  OptionGroup group = device_options();
  group.options.push_back({"kernel", "auto|fp64|montgomery",
                           "The arithmetic. The default, auto, takes the faster on each device."});
  return group;
}

std::optional<KernelFamily> kernel_from(const Arguments& arguments) {
  const std::string kernel = arguments.text("kernel").value_or("auto");
  if (kernel == "auto") return std::nullopt;
  return kernel == "fp64" ? KernelFamily::Fp64 : KernelFamily::Montgomery;
}

struct Devices::Opened {
  std::mutex mutex;
  std::optional<gpu::DeviceSelection> selection;
};

Devices::Devices(const Arguments& arguments)
    : Devices(arguments.text("device").value_or("auto"), arguments.number("threads", 1).value_or(0)) {}

Devices::Devices(std::string_view list, u64 threads)
    : request_(list), threads_(bounded_threads(threads)), opened_(std::make_shared<Opened>()) {
  if (names_a_gpu()) selection();
}

const gpu::DeviceSelection& Devices::selection() {
  const std::lock_guard lock(opened_->mutex);
  if (!opened_->selection) opened_->selection = request_.resolve();
  return *opened_->selection;
}

EngineList Devices::gpu_search_engines() {
  EngineList engines;
  for (const auto& device : selection().gpus) engines.push_back(gpu::make_search_engine(device));
  return engines;
}

SearchEngines Devices::search_engines() {
  SearchEngines engines;
  if (names_a_gpu()) {
    engines.chosen = gpu_search_engines();
  } else if (!request_.cpu_only()) {
    // A copy: a stopped scan does not wait for a driver that is slow to start.
    engines.open_when_big = [devices = *this]() mutable { return devices.gpu_search_engines(); };
  }
  if (request_.includes_cpu()) {
    engines.chosen.push_back(make_cpu_engine(threads_));
  } else {
    engines.fallback = make_cpu_engine(threads_);
  }
  return engines;
}

std::unique_ptr<NumberEngine> Devices::number_engine(JobSize size) {
  const bool on_gpu = (names_a_gpu() || size == JobSize::Big) && !selection().gpus.empty();
  return on_gpu ? with_cpu_fallback(gpu::make_number_engine(selection().gpus.front()))
                : make_cpu_number_engine();
}

EngineList Devices::each_search_engine() {
  EngineList engines = gpu_search_engines();
  if (selection().cpu) engines.push_back(make_cpu_engine(threads_));
  return engines;
}

std::vector<std::unique_ptr<NumberEngine>> Devices::each_number_engine() {
  std::vector<std::unique_ptr<NumberEngine>> engines;
  for (const auto& device : selection().gpus) engines.push_back(gpu::make_number_engine(device));
  if (selection().cpu) engines.push_back(make_cpu_number_engine());
  return engines;
}

}  // namespace mersenne
