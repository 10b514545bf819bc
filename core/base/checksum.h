// The checksum of every stored format: zlib's CRC-32.
#pragma once

#include <string_view>

#include "core/base/integers.h"

namespace mersenne {

// `earlier` is the checksum of any bytes that come before these.
u32 crc32_of(std::string_view bytes, u32 earlier = 0);

}  // namespace mersenne
