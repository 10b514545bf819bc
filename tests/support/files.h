// Files and text for tests.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/system/scratch_folder.h"

namespace mersenne {

// Both throw if they cannot.
std::string read_test_file(const std::filesystem::path& path);
void write_test_file(const std::filesystem::path& path, std::string_view bytes);

// A file of the repository. MERSENNE_SOURCE_DIR in the environment says where that is, if it has moved.
std::filesystem::path source_path(std::string_view relative);

// Without their line ends.
std::vector<std::string> lines_of(std::string_view text);

// A new, empty folder that goes when this does.
class TemporaryFolder : public ScratchFolder {
 public:
  std::filesystem::path operator/(std::string_view name) const { return path() / name; }

  // Returns the file's path.
  std::filesystem::path write(std::string_view name, std::string_view bytes) const;
  std::string read(std::string_view name) const { return read_test_file(path() / name); }
  bool has(std::string_view name) const { return std::filesystem::exists(path() / name); }
  // What is in it, sorted.
  std::vector<std::string> names() const;
};

}  // namespace mersenne
