#include "gpu/runtime/program.h"

#include <string>

#include "core/base/errors.h"

namespace mersenne::gpu {

const Program& find_program(std::span<const Program> programs, std::string_view name) {
  for (const Program& program : programs) {
    if (program.name == name) return program;
  }
  throw Fault("this build has no device program named " + std::string(name));
}

}  // namespace mersenne::gpu
