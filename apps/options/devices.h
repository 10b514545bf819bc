// What does the work: --device, --threads and --kernel, turned into engines. A GPU driver takes about a
// second to start, so under `auto` and `all` none starts until the job is known to be big.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "apps/arguments.h"
#include "core/math/number_engine.h"
#include "core/search/pipeline/search_engines.h"
#include "gpu/devices/selection.h"

namespace mersenne {

OptionGroup device_options();         // --device and --threads
OptionGroup search_device_options();  // those, and --kernel

// Nothing for `auto`.
std::optional<KernelFamily> kernel_from(const Arguments& arguments);

enum class JobSize { Small, Big };

// Below this, the CPU has the cycles before a GPU has started.
inline constexpr u64 kCyclesWorthAGpu = u64{1} << 26;

// Thread-safe. Copies share their devices.
class Devices {
 public:
  // Both refuse a named device that is absent. `threads` may be any number; 0 means every core.
  explicit Devices(const Arguments& arguments);
  Devices(std::string_view list, u64 threads);

  unsigned threads() const { return threads_; }  // at most the cores
  bool names_a_gpu() const { return request_.names_a_gpu(); }

  // Starts the drivers, once. `auto` falls back to the CPU with a notice.
  const gpu::DeviceSelection& selection();

  // For run_scan().
  SearchEngines search_engines();
  // On the first GPU, if one is named or the job is big; else on the CPU.
  std::unique_ptr<NumberEngine> number_engine(JobSize size);

  // One for each selected device, the CPU last.
  EngineList each_search_engine();
  std::vector<std::unique_ptr<NumberEngine>> each_number_engine();

 private:
  struct Opened;

  EngineList gpu_search_engines();

  gpu::DeviceRequest request_;
  unsigned threads_;
  std::shared_ptr<Opened> opened_;
};

}  // namespace mersenne
