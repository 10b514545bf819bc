// A new, private folder under $TMPDIR, /tmp or %TMP%, which goes with all that is in it when this does.
#pragma once

#include <filesystem>

namespace mersenne {

class ScratchFolder {
 public:
  // Throws Fault, with the place and the cause.
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace mersenne
