// Number kernels that outlive the failure of their device.
#pragma once

#include <memory>

#include "core/devices/device_record.h"
#include "core/math/number_engine.h"

namespace mersenne {

// Once the record says that the device takes no such work, as after a Fault here, the CPU does it.
std::unique_ptr<NumberEngine> with_cpu_fallback(std::shared_ptr<NumberEngine> engine,
                                                std::shared_ptr<DeviceRecord> record);

}  // namespace mersenne
