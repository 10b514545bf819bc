#include "core/scanner/cpu_devices.h"

#include <fmt/format.h>

#include "core/search/cpu/cpu_engine.h"
#include "core/search/cpu/instruction_set.h"
#include "core/squaring/cpu/cpu_squaring_device.h"

namespace mersenne {

DeviceChoice cpu_alone(u64 threads, std::optional<TransformKind> transform) {
  const unsigned cores = bounded_threads(threads);
  return {
      .threads = cores,
      .cpu = {fmt::format("cpu: {}", cpu::supported_instruction_sets().front().name), make_cpu_engine(cores),
              make_cpu_number_engine(), make_cpu_squaring_device(cores, transform)},
      .gpus_square = transform != TransformKind::Gmp};
}

}  // namespace mersenne
