#include "core/base/checksum.h"

#include <zlib.h>

namespace mersenne {

u32 crc32_of(std::string_view bytes, u32 earlier) {
  if (bytes.empty()) return earlier;  // zlib starts over if it is given a null pointer
  return static_cast<u32>(crc32_z(earlier, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace mersenne
