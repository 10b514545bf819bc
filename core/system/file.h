// An open file, pipe or terminal. Reads and writes that block wake up on a stop request, and throw
// Interrupted.
#pragma once

#include <filesystem>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>

namespace mersenne {

class File {
 public:
  // Throws UsageError, with the path and the cause, also for a folder.
  static File open_to_read(const std::filesystem::path& path);
  static File standard_input();
  static File standard_output();

  // Takes over a descriptor. The name is for messages.
  File(int descriptor, std::string name);
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  int descriptor() const { return descriptor_; }
  const std::string& name() const { return name_; }
  void set_name(std::string name) { name_ = std::move(name); }
  bool is_regular() const { return regular_; }

  // These throw Fault, with the name and the cause.
  std::size_t read_some(std::span<char> buffer, const std::stop_token& stop = {});  // 0 at the end
  void write(std::string_view bytes, const std::stop_token& stop = {});
  void sync();

 private:
  int descriptor_;
  std::string name_;
  bool regular_ = false;
};

// The whole of a file. Throws as File does.
std::string read_file(const std::filesystem::path& path, const std::stop_token& stop = {});

// "cannot <action> <name>: <what errno means>".
std::string describe_errno(std::string_view action, std::string_view name);

}  // namespace mersenne
