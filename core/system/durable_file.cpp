// The part that is the same on every system.
#include "core/system/durable_file.h"

namespace mersenne {

void write_file_atomically(const std::filesystem::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace mersenne
