// What tests ask of the operating system.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/system/file.h"

namespace mersenne {

#ifdef _WIN32
inline constexpr bool kOnWindows = true;
#else
inline constexpr bool kOnWindows = false;
#endif

// An empty value removes the variable.
void set_environment(const std::string& name, const std::string& value);

// Where cache_folder() will put ours. An empty path takes that back.
void set_cache_home(const std::filesystem::path& folder);

// Lets many thousands of threads sleep without slowing the others.
void prepare_for_many_threads();

// A pipe that can be opened for reading by its path, once.
class TestPipe {
 public:
  TestPipe();

  const std::filesystem::path& path() const { return path_; }
  File& writer() { return *writer_; }
  void close_writer() { writer_.reset(); }

 private:
  std::filesystem::path path_;
  std::optional<File> reader_;  // where the path needs it
  std::optional<File> writer_;
};

}  // namespace mersenne
