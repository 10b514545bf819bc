#include "core/system/scratch_folder.h"

#include <cstdlib>
#include <string>

#include "core/base/errors.h"
#include "core/system/file.h"

namespace mersenne {

ScratchFolder::ScratchFolder() {
  const char* const chosen = std::getenv("TMPDIR");
  const std::string parent = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  std::string name = parent + "/mersenne-scan-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw Fault(describe_errno("create a folder in", parent));
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace mersenne
