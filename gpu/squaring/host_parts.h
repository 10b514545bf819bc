// The device idles while the host goes over a residue, so all cores share that.
#pragma once

#include <cstddef>
#include <functional>

namespace mersenne::gpu {

// Calls `work` for parts of [0, count). All but the last end at a multiple of 2^16.
void in_host_parts(size_t count, const std::function<void(size_t first, size_t end)>& work);

}  // namespace mersenne::gpu
