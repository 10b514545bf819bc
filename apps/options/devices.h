// What does the work: --device, --threads, --transform, --kernel and --sieve.
#pragma once

#include <optional>

#include "apps/arguments.h"
#include "core/devices/device_set.h"
#include "core/search/pipeline/sieve_choice.h"

namespace mersenne {

OptionGroup device_options();         // --device, --threads and --transform
OptionGroup search_device_options();  // those, --kernel and --sieve

// Nothing for `auto`.
std::optional<KernelFamily> kernel_from(const Arguments& arguments);
SieveMode sieve_from(const Arguments& arguments);

// Refuses a named device that is absent.
DeviceChoice devices_from(const Arguments& arguments, const RunContext& context);

}  // namespace mersenne
