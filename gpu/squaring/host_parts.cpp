#include "gpu/squaring/host_parts.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace mersenne::gpu {

void in_host_parts(size_t count, const std::function<void(size_t first, size_t end)>& work) {
  constexpr size_t kPart = size_t{1} << 16;
  if (count <= 4 * kPart) return work(0, count);
  tbb::parallel_for(size_t{0}, count, kPart,
                    [&](size_t first) { work(first, std::min(count, first + kPart)); });
}

}  // namespace mersenne::gpu
