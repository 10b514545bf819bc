// Built programs on disk. Drivers may crash on a damaged or foreign binary, so a file holds its whole key and
// a checksum, and anything that does not match is a miss. A program has one file a device: the cache stays
// small.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "gpu/runtime/program.h"

namespace mersenne::gpu::opencl {

class ProgramCache {
 public:
  // `builder` names all that shapes a binary but its source: device, driver and options.
  ProgramCache(std::filesystem::path folder, std::string builder);

  // Neither fails: without the cache, a program is simply built again.
  std::optional<std::string> find(const Program& program) const;
  void store(const Program& program, std::string_view binary) const;

 private:
  std::filesystem::path path_of(const Program& program) const;
  std::string key_of(const Program& program) const;

  std::filesystem::path folder_;
  std::string builder_;
};

}  // namespace mersenne::gpu::opencl
