// `--device LIST`. Parsing starts no driver, so a small job can look at the request and stay on the CPU.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/log.h"
#include "core/system/gpu_drivers.h"
#include "gpu/devices/registry.h"

namespace mersenne::gpu {

struct DeviceSelection {
  bool cpu = false;
  DeviceList gpus;  // each once; may hold PoCL, if it was named
};

class DeviceRequest {
 public:
  // Throws UsageError for a word that cannot name a device. The back ends must outlive the request.
  explicit DeviceRequest(std::string_view list = "auto", std::span<const Backend> known = backends());

  // Whether the user named a back end. If not, a small job need not call resolve().
  bool names_a_gpu() const { return !named_.empty(); }
  // Whether `cpu` or `all` is in the list.
  bool includes_cpu() const { return cpu_; }
  // Whether the list is `cpu` alone.
  bool cpu_only() const { return !every_gpu_ && named_.empty(); }

  // Starts the drivers that it must, but no context. The selection is never empty: `auto` falls back to the
  // CPU with a notice. Throws UsageError, with a list of the devices, if a named one is absent.
  DeviceSelection resolve(const Log& log,
                          const std::vector<u32>& vendors_present = gpu_vendors_present()) const;

 private:
  struct Named {
    const Backend* backend;
    std::optional<size_t> index;
  };

  void add(std::string_view word);
  DeviceList devices_named(const Named& named) const;
  void add_every_gpu(DeviceList& gpus, const std::vector<u32>& vendors_present) const;

  std::span<const Backend> known_;
  std::vector<Named> named_;
  bool cpu_ = false;
  bool every_gpu_ = false;
};

}  // namespace mersenne::gpu
