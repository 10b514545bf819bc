#include "gpu/opencl/program_cache.h"

#include <fmt/format.h>

#include <stdexcept>

#include "core/base/checksum.h"
#include "core/system/durable_file.h"
#include "core/system/file.h"

namespace mersenne::gpu::opencl {
namespace {

constexpr size_t kChecksumDigits = 8;

std::string checksum_of(std::string_view bytes) { return fmt::format("{:08x}", crc32_of(bytes)); }

}  // namespace

ProgramCache::ProgramCache(std::filesystem::path folder, std::string builder)
    : folder_(std::move(folder)), builder_(std::move(builder)) {}

std::filesystem::path ProgramCache::path_of(const Program& program) const {
  return folder_ / fmt::format("{}-{}.bin", program.name, checksum_of(builder_));
}

std::string ProgramCache::key_of(const Program& program) const {
  return fmt::format("mersenne-scan OpenCL cache 1\n{}\n{}\n{}{}", builder_,
                     program.opencl_defines.size() + program.opencl_source.size(), program.opencl_defines,
                     program.opencl_source);
}

std::optional<std::string> ProgramCache::find(const Program& program) const {
  std::string file;
  try {
    file = read_file(path_of(program));
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
  const std::string key = key_of(program);
  if (!file.starts_with(key) || file.size() <= key.size() + kChecksumDigits) return std::nullopt;
  std::string binary = file.substr(key.size() + kChecksumDigits);
  if (file.substr(key.size(), kChecksumDigits) != checksum_of(binary)) return std::nullopt;
  return binary;
}

void ProgramCache::store(const Program& program, std::string_view binary) const {
  try {
    std::filesystem::create_directories(folder_);
    write_file_atomically(path_of(program), key_of(program).append(checksum_of(binary)).append(binary));
  } catch (const std::runtime_error&) {
    return;  // a full disk or a read-only home
  }
}

}  // namespace mersenne::gpu::opencl
