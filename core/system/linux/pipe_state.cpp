#include "core/system/pipe_state.h"

#include <poll.h>

namespace mersenne {

bool can_read_now(const File& file) {
  pollfd request{file.descriptor(), POLLIN, 0};
  return file.is_regular() || poll(&request, 1, 0) > 0;
}

}  // namespace mersenne
