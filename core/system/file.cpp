// The part that is the same on every system.
#include "core/system/file.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <utility>

namespace mersenne {

std::string describe_errno(std::string_view action, std::string_view name) {
  return fmt::format("cannot {} {}: {}", action, name, std::generic_category().message(errno));
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)),
      name_(std::move(other.name_)),
      regular_(other.regular_) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  std::swap(regular_, other.regular_);
  return *this;
}

std::string read_file(const std::filesystem::path& path, const std::stop_token& stop) {
  File file = File::open_to_read(path);
  std::string bytes;
  std::array<char, 65536> buffer;
  while (const std::size_t count = file.read_some(buffer, stop)) bytes.append(buffer.data(), count);
  return bytes;
}

}  // namespace mersenne
